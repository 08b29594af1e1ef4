package code

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// maxFile bounds one file of source, or one that the source reads.
const maxFile = 8 << 20

// sourceFile is one file of a module.
type sourceFile struct {
	in   fs.FS
	name string
	// path is where the user has it.
	path string
}

// sourceFiles lists the names of a module's files. Only OpenTofu reads x.tofu, and then in place of x.tf.
func sourceFiles(dir fs.FS, tofu bool) ([]string, error) {
	entries, err := fs.ReadDir(dir, ".")
	var names []string
	for _, entry := range entries {
		name := entry.Name()
		native := strings.TrimSuffix(name, ".json")
		twin := strings.TrimSuffix(native, ".tf") + ".tofu" + name[len(native):]
		hasTwin := tofu && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == twin })
		isRead := map[string]bool{".tf": !hasTwin, ".tofu": tofu}[filepath.Ext(native)]
		if isRead && !entry.IsDir() && !strings.HasPrefix(name, ".") {
			names = append(names, name)
		}
	}
	return names, err
}

// layeredFiles takes each file from the first of the folders that has it.
func layeredFiles(dirs []string, tofu bool) ([]sourceFile, error) {
	var files []sourceFile
	for _, dir := range dirs {
		names, err := sourceFiles(os.DirFS(dir), tofu)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", dir, err)
		}
		for _, name := range names {
			if !slices.ContainsFunc(files, func(f sourceFile) bool { return f.name == name }) {
				files = append(files, sourceFile{os.DirFS(dir), name, filepath.Join(dir, name)})
			}
		}
	}
	return files, nil
}

// archivedFiles gives each file of a binary plan its path in the first of the folders that has it, or else in the last.
func archivedFiles(module fs.FS, dirs []string, tofu bool) ([]sourceFile, error) {
	names, err := sourceFiles(module, tofu)
	if err != nil {
		return nil, fmt.Errorf("the binary plan lacks the files of %s", dirs[0])
	}
	files := make([]sourceFile, len(names))
	for i, name := range names {
		for _, dir := range dirs {
			files[i] = sourceFile{module, name, filepath.Join(dir, name)}
			if _, err := os.Stat(files[i].path); err == nil {
				break
			}
		}
	}
	return files, nil
}

// inLoadOrder sorts files as the engine loads them: by name, with overrides last.
func inLoadOrder(files []sourceFile) []sourceFile {
	rank := func(f sourceFile) string {
		stem, _, _ := strings.Cut(f.name, ".t")
		if stem == "override" || strings.HasSuffix(stem, "_override") {
			return "1" + f.name
		}
		return "0" + f.name
	}
	return slices.SortedFunc(slices.Values(files), func(a, b sourceFile) int {
		return strings.Compare(rank(a), rank(b))
	})
}

// readRegular opens no pipe or device, as a read of one can wait for ever.
func readRegular(dir fs.FS, name string) ([]byte, error) {
	if info, err := fs.Stat(dir, name); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	file, err := dir.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxFile+1))
	if err == nil && len(text) > maxFile {
		err = fmt.Errorf("it is larger than the limit of %d MiB", maxFile>>20)
	}
	return text, err
}

// within opens the folder of the module that a path lies in, and returns the path from there.
// A pull request's author writes the path, so nothing outside the tree's modules is ever read.
func (t *Tree) within(name string) (*os.Root, string, bool) {
	for _, key := range slices.Sorted(maps.Keys(t.modules)) {
		m := t.modules[key]
		if m == nil || filepath.IsAbs(name) {
			continue
		}
		if inside, err := filepath.Rel(m.Dir, filepath.Join(t.Dir, name)); err == nil && filepath.IsLocal(inside) {
			root, err := os.OpenRoot(m.Dir)
			return root, filepath.ToSlash(inside), err == nil
		}
	}
	return nil, "", false
}

// ReadFile reads a file that an expression names, relative to the root module.
func (t *Tree) ReadFile(name string) ([]byte, bool) {
	root, inside, ok := t.within(name)
	if !ok {
		return nil, false
	}
	defer root.Close()
	text, err := readRegular(root.FS(), inside)
	return text, err == nil
}

// Glob lists the files under a folder that fit a pattern.
func (t *Tree) Glob(dir, pattern string) ([]string, bool) {
	root, inside, ok := t.within(dir)
	if !ok {
		return nil, false
	}
	defer root.Close()
	folder, err := fs.Sub(root.FS(), inside)
	if err != nil {
		return nil, false
	}
	names, err := doublestar.Glob(folder, pattern, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
	return names, err == nil && len(names) > 0 // files that the plan job made are not in a checkout
}
