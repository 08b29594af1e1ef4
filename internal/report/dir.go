package report

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/natefinch/atomic"

	"github.com/eksgate/eksgate/internal/input"
)

// WriteDir writes every format, and the patch, into a folder. Each file appears whole or not at all.
func WriteDir(dir string, r *Report) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return fmt.Errorf("cannot write the reports: %w", err)
	}
	patch := Format{Extension: "patch", Write: func(w io.Writer, r *Report) error {
		text, _ := r.Patch(r.Findings, input.DisplayPath) // a report cannot hold what is withheld
		_, err := io.WriteString(w, text)
		return err
	}}
	for _, format := range append(slices.Clone(Formats), patch) {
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
