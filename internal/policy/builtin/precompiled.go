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
	shared, _ := fs.Glob(files, "lib/*.rego") // only a malformed pattern fails
	rules, _ := fs.Glob(files, "*/*/rule.rego")
	return slices.Concat(shared, rules)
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

// precompiled returns the stored form of the rules, or nil if any is out of date. Then they are compiled
// from their source, to the same effect, so that an edit to a rule never goes unnoticed.
var precompiled = sync.OnceValues(func() (rules []policy.Rule, modules [][]byte) {
	for _, path := range modulePaths(policies.FS) {
		var stored header
		text, _ := fs.ReadFile(policies.FS, compiledPath(path)) // a missing file has no header
		first, module, _ := bytes.Cut(text, []byte("\n"))
		if sum, err := digest(policies.FS, path); err != nil || json.Unmarshal(first, &stored) != nil ||
			stored.Digest != sum {
			return nil, nil
		}
		modules = append(modules, module)
		if stored.Rule != nil {
			rules = append(rules, *stored.Rule)
		}
	}
	return rules, modules
})

// builtinCompiler holds the built-in rules, ready to evaluate.
var builtinCompiler = sync.OnceValues(func() (*ast.Compiler, error) {
	compiler := ast.NewCompiler().WithCapabilities(policy.Capabilities())
	if _, modules := precompiled(); modules != nil {
		return compiler, compiled.Load(compiler, modules...)
	}
	modules, err := builtinModules()
	if err != nil {
		return nil, err
	}
	compiler.Compile(modules)
	if compiler.Failed() {
		return nil, compiler.Errors
	}
	return compiler, nil
})
