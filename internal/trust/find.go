package trust

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// place is where a path leads: to a name in the revision, or else to the disk.
type place struct{ name, disk string }

// maxLinks ends a loop of symbolic links.
const maxLinks = 40

func (r *Revision) find(file string) (place, error) {
	absolute, err := filepath.Abs(file)
	if err != nil {
		return place{}, err
	}
	for range maxLinks {
		name, inside := r.nameOf(absolute)
		if !inside {
			return place{disk: absolute}, nil
		}
		at, redirect, err := r.walk(name)
		if redirect == "" {
			return at, err
		}
		absolute = redirect
	}
	return place{}, fmt.Errorf("%s leads into a loop of symbolic links in %s", file, r.name)
}

// nameOf spells a path from the checkout's root. It follows links on disk only until the path enters the checkout.
func (r *Revision) nameOf(absolute string) (name string, inside bool) {
	if parent := filepath.Dir(absolute); parent != absolute {
		if name, inside := r.nameOf(parent); inside {
			return path.Join(name, filepath.Base(absolute)), true
		}
	}
	physical, err := filepath.EvalSymlinks(absolute)
	if err != nil || !contains(r.repository.Dir, physical) {
		return "", false
	}
	name, _ = filepath.Rel(r.repository.Dir, physical) // the checkout contains it
	return filepath.ToSlash(name), true
}

// walk follows a name through the revision, as far as the first symbolic link, whose target it gives as redirect.
func (r *Revision) walk(name string) (at place, redirect string, err error) {
	for _, step := range steps(name) {
		found, ok := r.entries[step]
		switch {
		case !ok:
			at, err = r.beyond(step, name)
			return at, "", err
		case found.mode == symlink:
			r.consulted[step] = true
			text, err := found.content()
			if err != nil {
				return place{}, "", err
			}
			target := filepath.FromSlash(string(text))
			if !filepath.IsAbs(target) {
				target = filepath.Join(r.onDisk(path.Dir(step)), target)
			}
			return place{}, filepath.Join(target, strings.TrimPrefix(name, step)), nil
		case found.mode == submodule:
			r.consulted[step] = true
			if err := r.enter(step); err != nil {
				return place{}, "", err
			}
		}
	}
	r.consulted[name] = true
	return place{name: name}, "", nil
}

// beyond places a name whose way leaves the revision at missing: it is in another checkout, new, or nowhere.
func (r *Revision) beyond(missing, name string) (place, error) {
	tracked, err := r.repository.records(context.Background(), "ls-files", "-z", "--", missing)
	if err != nil {
		return place{}, err
	}
	for _, dir := range steps(name)[strings.Count(missing, "/"):] {
		git, err := os.Stat(r.onDisk(dir + "/.git")) // Git never checks out a file of this name
		isSubmodule := err == nil && !git.IsDir() && slices.Contains(tracked, dir)
		if err != nil || isSubmodule {
			continue
		}
		// To pass over such a path as new would let a pull request switch off the other checkout's policies.
		if file, ok := overlapping(tracked, dir); ok {
			return place{}, fmt.Errorf("%s is committed where another checkout, %s, belongs. Remove it from the branch",
				file, dir)
		}
		return place{disk: r.onDisk(name)}, nil
	}
	if _, err := os.Lstat(r.onDisk(name)); err != nil {
		return place{}, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	}
	r.consulted[name] = true
	file, ok := overlapping(tracked, name)
	if !ok {
		return place{}, fmt.Errorf("%s is %w", name, errUntracked)
	}
	r.consulted[file] = true // it may be a link or submodule on the way, below which Git knows nothing
	return place{}, fmt.Errorf("%s is %w", name, ErrUnmerged)
}

// overlapping returns a file that is at a path, below it, or on the way to it.
func overlapping(files []string, name string) (string, bool) {
	for _, file := range files {
		if contains(name, file) || contains(file, name) {
			return file, true
		}
	}
	return "", false
}

// steps turns a/b/c into a, a/b and a/b/c.
func steps(name string) []string {
	if name == "." {
		return nil
	}
	return append(steps(path.Dir(name)), name)
}

// contains reports whether a path is dir or lies below it.
func contains(dir, file string) bool {
	below, err := filepath.Rel(dir, file)
	return err == nil && filepath.IsLocal(below)
}
