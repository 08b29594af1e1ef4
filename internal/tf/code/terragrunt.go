package code

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/eksgate/eksgate/internal/tf/budget"
)

const (
	unitFile = "terragrunt.hcl"
	cacheDir = ".terragrunt-cache"
)

// unit is a terragrunt.hcl, and the files that it includes.
type unit struct {
	dir string
	// parts has the unit's own file first, as that wins.
	parts []unitPart
	// text holds the files, for their lines.
	text *Module
}

type unitPart struct {
	*Block
	scope *hcl.EvalContext
}

func isUnit(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, unitFile))
	return err == nil
}

// UnitOf returns the Terragrunt unit that a folder is, or in whose cache it lies, or "".
func UnitOf(dir string) string {
	unit, _, _ := strings.Cut(filepath.ToSlash(dir), cacheDir+"/")
	if dir == "" || !isUnit(filepath.Clean(unit)) {
		return ""
	}
	return filepath.Clean(unit)
}

// Roots lists what a folder may stand for. That is itself, unless it is a Terragrunt unit, whose cache can hold
// several versions of its module.
func Roots(given Root) []Root {
	var caches []string
	if before, _, inCache := strings.Cut(filepath.ToSlash(given.Dir), cacheDir+"/"); inCache &&
		isUnit(filepath.Clean(before)) {
		given.Dir, caches = filepath.Clean(before), []string{given.Dir}
	} else if !isUnit(given.Dir) {
		return []Root{given}
	} else {
		caches = cachesOf(given.Dir)
	}
	given.Unit = given.Dir
	module, isLocal := readUnit(given.Unit).moduleDir()
	var roots []Root
	for _, cache := range caches {
		root := given
		root.Dir, root.Cache = module, cache
		if !isLocal {
			root.Dir = cache
		}
		roots = append(roots, root)
	}
	switch {
	case isLocal:
		given.Dir = module
	case len(roots) > 0:
		return roots
	case given.Archive != "": // a remote module, which only the binary plan holds
		given.Dir = filepath.Join(given.Unit, cacheDir)
		given.Cache = given.Dir
	}
	return append(roots, given)
}

// cachesOf finds where Terragrunt ran the engine: a folder with a lock file and a copy of the unit's file.
func cachesOf(dir string) []string {
	names, _ := doublestar.Glob(os.DirFS(dir), cacheDir+"/*/*/**/.terraform.lock.hcl",
		doublestar.WithNoFollow()) // the pattern is well formed
	var caches []string
	for _, name := range names {
		if cache := filepath.Join(dir, filepath.Dir(name)); isUnit(cache) && !strings.Contains(name, "/.terraform/") {
			caches = append(caches, cache)
		}
	}
	return caches
}

// readUnit keeps what parses. The rest shows as a source that is not found.
func readUnit(dir string) *unit {
	u := &unit{dir: dir, text: &Module{files: map[string][]byte{}}}
	if own, ok := u.read(filepath.Join(dir, unitFile)); ok {
		for _, include := range own.Nested["include"] {
			if path, ok := own.textOf(include, "path"); ok {
				u.read(u.resolve(path))
			}
		}
	}
	return u
}

func (u *unit) read(path string) (unitPart, bool) {
	if filepath.Ext(path) != ".hcl" {
		return unitPart{}, false
	}
	text, err := readRegular(os.DirFS(filepath.Dir(path)), filepath.Base(path))
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	if err != nil || budget.CheckNesting(path, text, hclsyntax.LexConfig) != nil {
		return unitPart{}, false
	}
	file, diags := hclsyntax.ParseConfig(text, path, hcl.InitialPos)
	if diags.HasErrors() {
		return unitPart{}, false
	}
	part := unitPart{
		newBlock(hcl.Range{Filename: path, Start: hcl.InitialPos}, file.Body), u.pathFunctions(filepath.Dir(path)),
	}
	part.bindLocals()
	u.text.files[path], u.parts = text, append(u.parts, part)
	return part, true
}

// bindLocals evaluates the locals that are paths or constants. Each round may use those of the last.
func (p unitPart) bindLocals() {
	const rounds = 3
	locals := map[string]cty.Value{}
	for range rounds {
		p.scope.Variables = map[string]cty.Value{"local": cty.ObjectVal(locals)}
		for _, block := range p.Nested["locals"] {
			for name := range block.Arguments {
				if text, ok := p.textOf(block, name); ok {
					locals[name] = cty.StringVal(text)
				}
			}
		}
	}
	p.scope.Variables = map[string]cty.Value{"local": cty.ObjectVal(locals)}
}

func (p unitPart) textOf(b *Block, name string) (string, bool) {
	if b.Arguments[name] == nil {
		return "", false
	}
	return textIn(p.scope, b.Arguments[name].Expr)
}

// resolve spells a path from the unit as the unit itself is spelt: from the working directory, if that is.
func (u *unit) resolve(path string) string {
	if absolute, err := filepath.Abs(u.dir); err == nil && filepath.IsAbs(path) {
		path, _ = filepath.Rel(absolute, path) // both are absolute
	}
	return filepath.Join(u.dir, path)
}

// source returns the argument that names the unit's module, or nil if the unit is the module.
func (u *unit) source() (*hcl.Attribute, string) {
	for _, part := range u.parts {
		for _, block := range part.Nested["terraform"] {
			if argument := block.Arguments["source"]; argument != nil {
				text, _ := part.textOf(block, "source")
				return argument, text
			}
		}
	}
	return nil, ""
}

// moduleDir returns the folder of the unit's module, if that is in the repository.
func (u *unit) moduleDir() (string, bool) {
	argument, source := u.source()
	if argument == nil {
		return u.dir, true
	}
	info, err := os.Stat(u.resolve(source))
	return u.resolve(source), source != "" && err == nil && info.IsDir()
}

// pathFunctions are those of Terragrunt's functions that say where a module or an included file is.
func (u *unit) pathFunctions(including string) *hcl.EvalContext {
	own, _ := filepath.Abs(u.dir) // without a working directory, nothing is found
	including, _ = filepath.Abs(including)
	above := func(from, name string) (string, error) {
		for dir := from; ; dir = filepath.Dir(dir) {
			if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
				return dir, nil
			} else if dir == filepath.Dir(dir) {
				return "", err
			}
		}
	}
	scope := &hcl.EvalContext{Functions: map[string]function.Function{}}
	for name, implementation := range map[string]func(argument string) (string, error){
		"dirname":                    func(path string) (string, error) { return filepath.Abs(filepath.Dir(path)) },
		"get_terragrunt_dir":         func(string) (string, error) { return filepath.Abs(own) },
		"get_parent_terragrunt_dir":  func(string) (string, error) { return filepath.Abs(including) },
		"path_relative_from_include": func(string) (string, error) { return filepath.Rel(own, including) },
		"path_relative_to_include":   func(string) (string, error) { return filepath.Rel(including, own) },
		"get_repo_root":              func(string) (string, error) { return above(own, ".git") },
		"get_path_to_repo_root":      func(string) (string, error) { return above(own, ".git") },
		"find_in_parent_folders": func(name string) (string, error) {
			name = cmp.Or(name, unitFile)
			dir, err := above(filepath.Dir(own), name)
			return filepath.Join(dir, name), err
		},
	} {
		scope.Functions[name] = function.New(&function.Spec{
			VarParam: &function.Parameter{Type: cty.String},
			Type:     function.StaticReturnType(cty.String),
			Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
				path, err := implementation(append(args, cty.StringVal(""))[0].AsString())
				return cty.StringVal(path), err
			},
		})
	}
	return scope
}

// input returns where the unit sets a variable of its module.
func (u *unit) input(name string) (Site, bool) {
	for _, part := range u.parts {
		if argument := part.Arguments["inputs"]; argument != nil {
			for _, object := range mergedObjects(argument.Expr) {
				if found := (Site{Expr: object, Rest: []string{name}}).narrowed(); len(found.Rest) == 0 {
					return found, true
				}
			}
		}
	}
	return Site{}, false
}

// generator returns the block that writes a file, such as provider.tf.
func (u *unit) generator(name string) (hcl.Range, bool) {
	for _, part := range u.parts {
		for _, block := range part.Nested["generate"] {
			if path, _ := part.textOf(block, "path"); filepath.Base(path) == name {
				return block.at, true
			}
		}
	}
	return hcl.Range{}, false
}

// Dependency returns the output of another unit that a variable of the root module is given, such as
// dependency.iam.outputs.role_arn, or "".
func (t *Tree) Dependency(variable string) string {
	if t == nil || t.unit == nil {
		return ""
	}
	if found, ok := t.unit.input(variable); ok {
		references := referencesOf(found.Expr)
		if i := slices.IndexFunc(references, func(reference string) bool {
			return strings.HasPrefix(reference, "dependency.")
		}); i >= 0 {
			return references[i]
		}
	}
	return ""
}
