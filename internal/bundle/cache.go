package bundle

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// A bundle is cached as one file, which begins with a checksum and appears whole or not at all. So two runs at once
// cannot corrupt it, and one that is damaged is fetched again.

func cachePath(id string) (string, error) {
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "eksgate", "bundles", id), err
}

// format is a part of the checksum, so that a file is never taken for one of another format.
type format string

const (
	firstFormat   format = ""  // holds files
	currentFormat format = "2" // holds contents
)

func checksum(id string, f format, content []byte) []byte {
	return fmt.Appendf(nil, "%x", sha256.Sum256(append([]byte(id+string(f)), content...)))
}

func readCache(id string, f format, into any) bool {
	path, err := cachePath(id)
	if err != nil {
		return false
	}
	text, _ := os.ReadFile(path) // a file that is not there has no checksum
	sum, content, _ := bytes.Cut(text, []byte("\n"))
	return bytes.Equal(sum, checksum(id, f, content)) && json.Unmarshal(content, into) == nil
}

// writeCache gives up quietly: without a cache, the next run only has to fetch again.
func writeCache(id string, found contents) {
	path, err := cachePath(id)
	content, _ := json.Marshal(found) // it holds only strings and bytes
	if err == nil && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		text := fmt.Appendf(nil, "%s\n%s", checksum(id, currentFormat, content), content)
		_ = atomic.WriteFile(path, bytes.NewReader(text))
	}
}
