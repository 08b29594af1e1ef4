// Package trust reads the config file and the policies: from the workspace, or from a Git revision
// that a pull request cannot change.
package trust

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Files is a place to read from. Paths are the user's own: absolute, or relative to the working directory.
type Files interface {
	// Read returns a file, or an error that wraps fs.ErrNotExist, or one for a file larger than limit bytes.
	Read(path string, limit int64) ([]byte, error)
	// List returns the file at a path, or the files in the folder there and below it, in order.
	List(path string) ([]string, error)
}

// Workspace reads from disk.
type Workspace struct{}

// Read implements Files.
func (Workspace) Read(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, limit+1))
	if int64(len(text)) > limit {
		return nil, tooLarge(path, limit)
	}
	return text, err
}

func tooLarge(path string, limit int64) error {
	return fmt.Errorf("%s is larger than the limit of %d MiB", path, limit>>20)
}

// List implements Files.
func (Workspace) List(path string) ([]string, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, err
	}
	var paths []string
	err := fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && strings.EqualFold(entry.Name(), ".git") {
			return fs.SkipDir
		}
		if err == nil && !entry.IsDir() {
			paths = append(paths, filepath.Join(path, name))
		}
		return err
	})
	return paths, err
}
