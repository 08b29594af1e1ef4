package policy

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io/fs"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	opaversion "github.com/open-policy-agent/opa/v1/version"

	"github.com/eksgate/eksgate/internal/policy/compiled"
	"github.com/eksgate/eksgate/policies"
)

// header is the first line of policies/compiled.jsonl. The compiled modules follow it.
type header struct {
	Digest string `json:"digest"`
	Rules  []Rule `json:"rules"`
}

// sourceDigest covers all that the compiled form depends on.
func sourceDigest() (string, error) {
	paths, err := fs.Glob(policies.FS, "*/*.rego")
	sum := sha256.New()
	sum.Write([]byte(opaversion.Version))
	for _, path := range paths {
		text, err := fs.ReadFile(policies.FS, path)
		if err != nil {
			return "", err
		}
		sum.Write([]byte(path))
		sum.Write(text)
	}
	return hex.EncodeToString(sum.Sum(nil)), err
}

// precompiled returns the stored form of the rules, or nil if it is out of date. Then they are compiled
// from their source, to the same effect, so that an edit to a rule never goes unnoticed.
var precompiled = sync.OnceValues(func() (*header, []byte) {
	var stored header
	first, modules, _ := bytes.Cut(policies.Compiled, []byte("\n"))
	if digest, err := sourceDigest(); err != nil || json.Unmarshal(first, &stored) != nil || stored.Digest != digest {
		return nil, nil
	}
	return &stored, modules
})

// builtinCompiler holds the built-in rules, ready to evaluate.
var builtinCompiler = sync.OnceValues(func() (*ast.Compiler, error) {
	compiler := ast.NewCompiler().WithCapabilities(capabilities())
	if stored, modules := precompiled(); stored != nil {
		return compiler, compiled.Load(compiler, modules)
	}
	modules, err := builtinModules()
	if err != nil {
		return nil, err
	}
	if compiler.Compile(modules); compiler.Failed() {
		return nil, compiler.Errors
	}
	return compiler, nil
})
