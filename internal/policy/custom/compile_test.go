package custom

import (
	"maps"
	"strings"
	"testing"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/eksgate/eksgate/internal/dated"
	"github.com/eksgate/eksgate/internal/trust"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestBuiltinRulesFitTheSchema(t *testing.T) {
	modules := must(Sources{Files: trust.Workspace{}, Paths: []string{"../../../policies"}}.modules())
	maps.DeleteFunc(modules, func(path string, _ *ast.Module) bool {
		return strings.HasSuffix(path, "_test.rego") || strings.HasSuffix(path, "testing.rego") ||
			strings.Contains(path, "/constraints/") // which read a resource's own attributes
	})
	compiler := must(newCompiler(modules)).WithStrict(true)
	compiler.Compile(modules)
	if compiler.Failed() {
		t.Fatal(compiler.Errors)
	}
	var rules []*ast.Rule
	for _, module := range compiler.Modules {
		rules = append(rules, module.Rules...)
	}
	if err := checkFieldNames(rules, modules, map[string]any{"dated": dated.Document()}); err != nil {
		t.Error(err)
	}
}
