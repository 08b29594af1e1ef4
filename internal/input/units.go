package input

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/tf/code"
)

// unseenUnits lists the Terragrunt units of the source for which no file was read. files are those that hold a plan, a
// state or a failed run.
func (r *reader) unseenUnits(files []candidate) []string {
	top := r.terragruntTree(files)
	if top == "" {
		return nil
	}
	unseen, byWords := map[string]bool{}, map[string]string{}
	units := unitsBelow(top)
	for _, unit := range units {
		unseen[unit], byWords[strings.Join(wordsOf(unit), " ")] = true, unit
	}
	unmatched := 0
	for _, in := range files {
		unit := unitNamedIn(in.path, byWords)
		if own := code.UnitOf(r.sourceOf(in).Dir); own != "" && !in.isState {
			unit, _ = filepath.Rel(top, absolute(own)) // both are absolute
		}
		if unit == "" {
			unmatched += in.documents
		} else {
			unmatched += in.documents - 1
			delete(unseen, filepath.ToSlash(unit))
		}
	}
	if unmatched >= len(unseen) { // their names say nothing, as in one stream of plans, but there are enough of them
		return nil
	}
	var names []string
	for _, unit := range units {
		if unseen[unit] {
			names = append(names, DisplayPath(filepath.Join(top, unit)))
		}
	}
	return names
}

// terragruntTree returns the folder that holds all the units, or "" if the plans are not Terragrunt's. That is the
// source, unless the source is one unit. Then it is the outermost folder of the repository that units include from.
func (r *reader) terragruntTree(files []candidate) string {
	for _, in := range files {
		unit := code.UnitOf(r.sourceOf(in).Dir)
		if unit == "" || in.isState {
			continue
		}
		if r.Source != "" && filepath.Clean(r.Source) != unit {
			return absolute(r.Source)
		}
		top := absolute(unit)
		for dir := top; !holds(dir, ".git") && filepath.Dir(dir) != dir; {
			dir = filepath.Dir(dir)
			if holds(dir, "root.hcl") || code.UnitOf(dir) != "" {
				top = dir
			}
		}
		return top
	}
	return ""
}

func absolute(path string) string {
	full, _ := filepath.Abs(path) // it fails only without a working directory, and then no file was read
	return full
}

func holds(dir, name string) bool {
	_, err := os.Stat(filepath.Join(dir, name))
	return err == nil
}

// unitsBelow lists the units in a folder, relative to it. The folder's own terragrunt.hcl is what they include.
func unitsBelow(top string) (units []string) {
	_ = fs.WalkDir(os.DirFS(top), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !entry.IsDir() || name == ".":
		case strings.HasPrefix(entry.Name(), ".") && entry.Name() != ".terragrunt-stack",
			slices.Contains(skippedFolders, entry.Name()):
			return fs.SkipDir
		case code.UnitOf(filepath.Join(top, name)) != "":
			units = append(units, name)
		}
		return nil //nolint:nilerr // a folder that cannot be read is not worth a failed check
	})
	return units
}

// unitNamedIn returns the longest unit that a file's path spells, as states/prod/iam/state.json and prod-iam.json do.
func unitNamedIn(file string, byWords map[string]string) string {
	file = filepath.ToSlash(file)
	words := wordsOf(strings.TrimSuffix(file, path.Ext(file)))
	for length := len(words); length > 0; length-- {
		for start := len(words) - length; start >= 0; start-- {
			if unit := byWords[strings.Join(words[start:start+length], " ")]; unit != "" {
				return unit
			}
		}
	}
	return ""
}

func wordsOf(name string) []string {
	return strings.FieldsFunc(name, func(c rune) bool { return strings.ContainsRune("/_-.", c) })
}
