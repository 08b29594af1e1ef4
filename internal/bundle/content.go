package bundle

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// The limits on one bundle.
const (
	maxSize  = 32 << 20
	maxFiles = 2000
)

var errTooLarge = fmt.Errorf("it is larger than the limit of %d MiB and %d files", maxSize>>20, maxFiles)

// files holds texts by their paths, which have forward slashes.
type files map[string][]byte

// contents is what a bundle comes to.
type contents struct {
	Files files `json:"files"`
	// PassedOver lists the files that hold policies, or may, and are not loaded.
	PassedOver []string `json:"passed_over"`
}

// admit reports whether a file is to be loaded, and remembers one whose policies would be missed.
func (c *contents) admit(name string, hidden bool) bool {
	isArchive := hasExtension(name, ".tar", ".gz", ".tgz", ".zip")
	if hidden && isPolicy(name) || !hidden && isArchive {
		c.PassedOver = append(c.PassedOver, name)
	}
	return !hidden && isLoadable(name)
}

// room counts files against the limits.
type room struct{ size, files int64 }

func (r *room) take(size int64) error {
	if size < 0 || size > maxSize-r.size || r.files >= maxFiles {
		return errTooLarge
	}
	r.size, r.files = r.size+size, r.files+1
	return nil
}

// cleaned returns a file's path within the bundle.
func cleaned(name string) (string, error) {
	if !fs.ValidPath(path.Clean(name)) || strings.ContainsAny(name, `\:`) {
		return "", fmt.Errorf("its file %q leaves the folder", name)
	}
	return path.Clean(name), nil
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") || strings.Contains(name, "/.") }

func isPolicy(name string) bool { return hasExtension(name, ".rego") }

func isLoadable(name string) bool {
	return isPolicy(name) || hasExtension(name, ".json", ".yaml", ".yml")
}

func hasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(name)))
}
