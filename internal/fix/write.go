package fix

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/aymanbagabas/go-udiff"
	"github.com/natefinch/atomic"
)

// Write changes all the files or none, and keeps the mode and owner of each. Every new text is on the disk before the
// first file is replaced. It refuses a file that has changed since it was read.
func Write(revisions []Revision) error {
	staged := make([]string, len(revisions))
	for i, r := range revisions {
		old, hunks := r.onDisk()
		if now, err := os.ReadFile(r.Path); err != nil || string(now) != old {
			return fmt.Errorf("%s no longer matches the plan, so nothing was written. Plan again", r.Path)
		}
		text, err := udiff.Apply(old, hunks)
		if err == nil {
			staged[i], err = stage(r.Path, text)
		}
		if err != nil {
			return fmt.Errorf("cannot write %s, so no file was changed: %w", r.Path, err)
		}
		defer os.Remove(staged[i]) // it is gone once it has replaced its file
	}
	for i, r := range revisions {
		if err := atomic.ReplaceFile(staged[i], r.Path); err != nil {
			return errors.Join(fmt.Errorf("cannot replace %s: %w", r.Path, err), restore(revisions[:i]))
		}
	}
	return nil
}

// stage writes a text beside a file, under a name that Terraform does not read, and returns that name.
func stage(path, text string) (string, error) {
	original, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".eksgate-*")
	if err != nil {
		return "", err
	}
	keepOwner(file, original)
	_, err = file.WriteString(text)
	if err := errors.Join(err, file.Chmod(original.Mode()), file.Sync(), file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return file.Name(), nil
}

// restore takes back the revisions that were written.
func restore(written []Revision) (failures error) {
	for _, r := range written {
		old, _ := r.onDisk()
		staged, err := stage(r.Path, old)
		if err == nil {
			err = atomic.ReplaceFile(staged, r.Path)
		}
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s has a part of the fix. Restore it: %w", r.Path, err))
		}
	}
	return failures
}
