package bundle

import (
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/trust"
)

// Mounted adds a bundle to other files, under its root.
type Mounted struct {
	trust.Files
	*Bundle
}

func (m Mounted) within(path string) (name string, ok bool) {
	if path == m.Root {
		return "", true
	}
	return strings.CutPrefix(filepath.ToSlash(path), m.Root+"/")
}

// Read implements trust.Files.
func (m Mounted) Read(path string, limit int64) ([]byte, error) {
	name, ok := m.within(path)
	switch text, exists := m.files[name]; {
	case !ok:
		return m.Files.Read(path, limit)
	case !exists:
		return nil, fs.ErrNotExist
	case int64(len(text)) > limit:
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", path, limit>>20)
	default:
		return text, nil
	}
}

// List implements trust.Files.
func (m Mounted) List(path string) ([]string, error) {
	name, ok := m.within(path)
	if !ok {
		return m.Files.List(path)
	}
	var paths []string
	for _, file := range slices.Sorted(maps.Keys(m.files)) {
		if name == "" || file == name {
			paths = append(paths, filepath.Join(m.Root, file))
		}
	}
	return paths, nil
}
