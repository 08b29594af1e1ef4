package input

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

const stdin = "-"

// candidate is one file to read.
type candidate struct {
	path string
	// name is how reports, waivers and fingerprints spell the path.
	name string
	// unit is the file's folder relative to the folder or glob that it was found through.
	unit string
	// found is true for a file that nobody named, and that may therefore be something else than a plan.
	found bool
	// skipped says why a file that was found is not opened.
	skipped string
	// isPlan is true for a file of --state that was read as a plan.
	isPlan bool
	// documents counts the plans, logs or states that were read from it, and isState tells which.
	documents int
	isState   bool
}

func nameOf(path string) string {
	if path == stdin {
		return "stdin"
	}
	return DisplayPath(path)
}

// DisplayPath spells a path from the working directory if it lies below it, and with slashes on every system.
func DisplayPath(path string) string {
	if filepath.IsAbs(path) {
		dir, _ := os.Getwd() // without one, the path stays absolute
		if relative, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(relative) {
			path = relative
		}
	}
	return filepath.ToSlash(filepath.Clean(path))
}

// search says how the files of one kind are found.
type search struct {
	what       string
	extensions []string
	howTo      string
}

var plans = search{what: "plan", extensions: []string{".json"}, howTo: HowToPlan}

// errNothing marks a folder or glob with nothing in it, which is no fault when no plan is expected.
var errNothing = errors.New("no")

func (s search) fits(name string) bool {
	return slices.ContainsFunc(s.extensions, func(end string) bool {
		return strings.HasSuffix(strings.ToLower(name), end)
	})
}

func (s search) nothing() error { return fmt.Errorf("%w %s file", errNothing, s.what) }

func (s search) discover(argument string) ([]candidate, error) {
	if argument == stdin {
		return []candidate{{path: stdin}}, nil
	}
	info, err := os.Stat(argument)
	switch {
	case err == nil && info.IsDir():
		return s.searchFolder(argument, argument)
	case err == nil:
		return []candidate{{path: argument}}, nil
	case strings.ContainsAny(argument, "*?[{"):
		return s.expand(argument)
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s: %w: it does not exist. %s", argument, s.nothing(), s.howTo)
	}
	return nil, err
}

func (s search) expand(pattern string) ([]candidate, error) {
	matches, err := doublestar.FilepathGlob(pattern, doublestar.WithFailOnIOErrors())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", pattern, err)
	}
	base, _ := doublestar.SplitPattern(filepath.ToSlash(pattern))
	var inputs []candidate
	for _, match := range matches {
		if !isFolder(match) {
			inputs = append(inputs, candidate{path: match, unit: unitOf(base, match)})
		} else if found, err := s.searchFolder(base, match); err == nil || errors.Is(err, errNothing) {
			inputs = append(inputs, found...)
		} else {
			return nil, err
		}
	}
	if len(inputs) == 0 {
		return nil, fmt.Errorf("%s: %w matches. Check the pattern, and that the %s step ran", pattern, s.nothing(),
			s.what)
	}
	return inputs, nil
}

// skippedFolders hold other people's JSON, some of it plans.
var skippedFolders = []string{".git", ".terraform", "node_modules"}

func (s search) searchFolder(base, folder string) ([]candidate, error) {
	var inputs []candidate
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		switch path := filepath.Join(folder, name); {
		case err != nil:
			return fmt.Errorf("%s: %w", folder, err)
		case entry.IsDir() && slices.Contains(skippedFolders, entry.Name()):
			return fs.SkipDir
		case entry.IsDir():
		case !entry.Type().IsRegular() && isFolder(path):
			inputs = append(inputs, candidate{
				path: path, found: true, skipped: "a link to a folder, which is not followed",
			})
		case s.fits(name):
			inputs = append(inputs, candidate{
				path: path, unit: unitOf(base, path), found: true, skipped: irregular(path),
			})
		}
		return nil
	})
	if err == nil && len(inputs) == 0 {
		err = s.noneIn(folder)
	}
	return inputs, err
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// irregular keeps a pipe or a device from being opened unasked, as a read of one can wait for ever.
func irregular(path string) string {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return "not a regular file"
	}
	return ""
}

func (s search) noneIn(folder string) error {
	return fmt.Errorf("%s: %w in the folder, where only *%s is looked at. %s", folder, s.nothing(),
		strings.Join(s.extensions, " or *"), s.howTo)
}

func unitOf(base, path string) string {
	unit, _ := filepath.Rel(base, filepath.Dir(path)) // the path was found under the base
	return unit
}
