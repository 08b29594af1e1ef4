package report

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// WriteDir writes every format into a folder. Each file appears whole or not at all.
func WriteDir(dir string, r *Report) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return fmt.Errorf("cannot write the reports: %w", err)
	}
	for _, format := range Formats {
		var text bytes.Buffer
		path := filepath.Join(dir, "eksgate."+format.Extension)
		err := format.Write(&text, r)
		if err == nil {
			err = atomic.WriteFile(path, &text)
		}
		if err == nil {
			err = os.Chmod(path, 0o644) // a later step may run as another user
		}
		if err != nil {
			return fmt.Errorf("cannot write %s: %w", path, err)
		}
	}
	return nil
}
