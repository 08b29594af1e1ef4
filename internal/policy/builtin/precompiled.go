package builtin

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	opaversion "github.com/open-policy-agent/opa/v1/version"

	"github.com/eksgate/eksgate/internal/constraint"
	"github.com/eksgate/eksgate/internal/policy"
	"github.com/eksgate/eksgate/internal/policy/builtin/compiled"
	"github.com/eksgate/eksgate/policies"
)

// header is the first line of a module's compiled form. The compiled module follows it.
type header struct {
	Digest string       `json:"digest"`
	Rule   *policy.Rule `json:"rule,omitempty"`
}

// modulePaths lists what the rules share, and then the rules.
func modulePaths(files fs.FS) []string {
	rules, _ := fs.Glob(files, "*/*/rule.rego") // only a malformed pattern fails
	return slices.Concat(libraryPaths(files), rules)
}

func libraryPaths(files fs.FS) []string {
	paths, _ := fs.Glob(files, "lib/*.rego") // only a malformed pattern fails
	return paths
}

func compiledPath(source string) string {
	return strings.TrimSuffix(source, ".rego") + ".compiled.jsonl"
}

// digest covers what a module's compiled form depends on.
func digest(files fs.FS, path string) (string, error) {
	text, err := fs.ReadFile(files, path)
	sum := sha256.Sum256(slices.Concat([]byte(opaversion.Version+path), text))
	return hex.EncodeToString(sum[:]), err
}

// stored returns the stored form of some modules, or nil if any is out of date. Then they are compiled from their
// source, to the same effect, so that an edit to a rule never goes unnoticed.
func stored(paths []string) (rules []policy.Rule, modules [][]byte) {
	for _, path := range paths {
		var first header
		text, _ := fs.ReadFile(policies.FS, compiledPath(path)) // a missing file has no header
		line, module, _ := bytes.Cut(text, []byte("\n"))
		if sum, err := digest(policies.FS, path); err != nil || json.Unmarshal(line, &first) != nil ||
			first.Digest != sum {
			return nil, nil
		}
		modules = append(modules, module)
		if first.Rule != nil {
			rules = append(rules, *first.Rule)
		}
	}
	return rules, modules
}

var precompiled = sync.OnceValues(func() ([]policy.Rule, [][]byte) { return stored(modulePaths(policies.FS)) })

// builtinCompiler holds the built-in rules, ready to evaluate.
var builtinCompiler = sync.OnceValues(func() (*ast.Compiler, error) {
	_, modules := precompiled()
	return load(modulePaths(policies.FS), modules)
})

// constraintCompiler holds some files of constraints, and what they share.
func constraintCompiler(files []string) (*ast.Compiler, error) {
	paths := slices.Concat(sharedByConstraints(policies.FS, constraint.Files()), files)
	compiler, _ := constraintCompilers.LoadOrStore(strings.Join(files, " "),
		sync.OnceValues(func() (*ast.Compiler, error) {
			_, modules := stored(paths)
			return load(paths, modules)
		}))
	return compiler.(func() (*ast.Compiler, error))()
}

// constraintCompilers serves a run that is judged again, without its secrets or its guesses.
var constraintCompilers sync.Map

func sharedByConstraints(files fs.FS, all []constraint.File) []string {
	paths := libraryPaths(files)
	for _, file := range all {
		if len(file.Types) == 0 {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// load takes the stored form of the modules at some paths, or else compiles them.
func load(paths []string, forms [][]byte) (*ast.Compiler, error) {
	compiler := ast.NewCompiler().WithCapabilities(policy.Capabilities())
	if forms != nil {
		return compiler, compiled.Load(compiler, forms...)
	}
	modules, err := parseModules(policies.FS, paths)
	if err != nil {
		return nil, err
	}
	compiler.Compile(modules)
	if compiler.Failed() {
		return nil, compiler.Errors
	}
	return compiler, nil
}
