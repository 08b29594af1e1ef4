package bundle

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/util"
)

// conftest push names each file by its whole path, and does not record which folders it was given. Yet data is keyed
// from the data folder. A folder here ends in a slash, and the top is "".

// asPushed makes paths relative to the data folder.
func asPushed(pushed files) (contents, error) {
	var policies, data []string
	names := slices.Sorted(maps.Keys(pushed))
	for _, name := range names {
		if isPolicy(name) {
			policies = append(policies, name)
		} else if isLoadable(name) {
			data = append(data, name)
		}
	}
	found, policyFolder, root := contents{Files: files{}}, commonFolder(policies), dataFolder(pushed, policies, data)
	for _, name := range names {
		inner := strings.TrimPrefix(name, root)
		hidden := isHidden(inner)
		if isPolicy(name) {
			hidden = isHidden(strings.TrimPrefix(name, policyFolder))
		}
		if !found.admit(inner, hidden) {
			continue
		}
		if _, isTaken := found.Files[inner]; isTaken {
			return found, fmt.Errorf("it has %s both in and beside the folder %s", inner, root)
		}
		found.Files[inner] = pushed[name]
	}
	return found, nil
}

// dataFolder picks, of the folders that hold all the data, the one from which the policies find most of what they read.
func dataFolder(pushed files, policies, data []string) string {
	if len(data) == 0 {
		return likelyFolders(commonFolder(policies), false)[0]
	}
	folders := likelyFolders(commonFolder(data), commonFolder(policies) == "")
	reads, keys := dataReads(pushed, policies), map[string][]string{}
	for _, name := range data {
		var document map[string]any
		_ = util.Unmarshal(pushed[name], &document) // loading reports a file that does not parse
		keys[name] = append(slices.Collect(maps.Keys(document)), "")
	}
	best, most := folders[0], 0
	for _, folder := range folders {
		provided := map[string]bool{}
		for _, name := range data {
			inner, _ := path.Split(strings.TrimPrefix(name, folder))
			for _, key := range keys[name] {
				for _, above := range foldersOf(inner + key + "/") {
					provided[above] = true
				}
			}
		}
		found := 0
		for read := range reads {
			if provided[read] {
				found++
			}
		}
		if found > most {
			best, most = folder, found
		}
	}
	return best
}

// likelyFolders lists a folder and those above it, the likeliest to have been pushed first: one such as policy,
// unless the policies lie at the top.
func likelyFolders(deepest string, isTopLikely bool) []string {
	if isTopLikely {
		return append([]string{""}, foldersOf(deepest)...)
	}
	return append(foldersOf(deepest), "")
}

// dataReads returns the paths under data that the policies read, and their beginnings, spelled as folders.
func dataReads(pushed files, policies []string) map[string]bool {
	reads := map[string]bool{}
	for _, name := range policies {
		module := parsed(name, strings.TrimPrefix(string(pushed[name]), "\ufeff"))
		if module == nil {
			continue
		}
		ast.WalkRefs(module, func(ref ast.Ref) bool {
			if !ref.HasPrefix(ast.DefaultRootRef) || ref.Equal(module.Package.Path) {
				return false
			}
			read := ""
			for _, step := range ref.StringPrefix()[1:] {
				key, _ := step.Value.(ast.String)
				read += string(key) + "/"
				reads[read] = true
			}
			return false
		})
	}
	return reads
}

// parsed reads a policy in either version of Rego. Loading reports one that fits neither.
func parsed(name, text string) *ast.Module {
	for _, version := range []ast.RegoVersion{ast.RegoV1, ast.RegoV0} {
		if module, err := ast.ParseModuleWithOpts(name, text, ast.ParserOptions{RegoVersion: version}); err == nil {
			return module
		}
	}
	return nil
}

// foldersOf lists the folders on the way to a path, outermost first.
func foldersOf(name string) (folders []string) {
	for i, char := range name {
		if char == '/' {
			folders = append(folders, name[:i+1])
		}
	}
	return folders
}

func commonFolder(names []string) string {
	if len(names) == 0 {
		return ""
	}
	for _, folder := range slices.Backward(foldersOf(names[0])) {
		if !slices.ContainsFunc(names, func(name string) bool { return !strings.HasPrefix(name, folder) }) {
			return folder
		}
	}
	return ""
}
