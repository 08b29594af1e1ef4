package custom

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/types"
	"github.com/open-policy-agent/opa/v1/util"

	"github.com/eksgate/eksgate/internal/fix"
	"github.com/eksgate/eksgate/internal/policy"
)

// The functions that eksgate adds to Rego. The first three are conftest's.
var (
	parseConfig = &rego.Function{
		Name: "parse_config", Decl: types.NewFunction(types.Args(types.S, types.S), types.A),
	}
	parseConfigFile = &rego.Function{Name: "parse_config_file", Decl: types.NewFunction(types.Args(types.S), types.A)}
	parseCombined   = &rego.Function{
		Name: "parse_combined_config_files", Decl: types.NewFunction(types.Args(types.NewArray(nil, types.S)), types.A),
	}
	modelOfPlan = &rego.Function{
		Name: "eksgate.model", Decl: types.NewFunction(types.Args(types.S), types.A), Memoize: true,
	}
	hclOfEdits = &rego.Function{Name: "eksgate.hcl", Decl: types.NewFunction(types.Args(types.A), types.S)}
	// testOnly lists those that only a test may call.
	testOnly = []string{parseConfigFile.Name, parseCombined.Name, modelOfPlan.Name, hclOfEdits.Name}
)

func declaration(function *rego.Function) *ast.Builtin {
	return &ast.Builtin{Name: function.Name, Decl: function.Decl}
}

// extendedCapabilities is the sandbox with eksgate's own functions.
func extendedCapabilities() *ast.Capabilities {
	extended := *policy.Capabilities()
	extended.Builtins = slices.Clone(extended.Builtins)
	for _, function := range []*rego.Function{parseConfig, parseConfigFile, parseCombined, modelOfPlan, hclOfEdits} {
		extended.Builtins = append(extended.Builtins, declaration(function))
	}
	return &extended
}

func textOf(term *ast.Term) string {
	text, _ := term.Value.(ast.String)
	return string(text)
}

var parseConfigOption = rego.Function2(parseConfig,
	func(_ rego.BuiltinContext, parser, text *ast.Term) (*ast.Term, error) {
		return parseDocument(textOf(parser), []byte(textOf(text)))
	})

func parseDocument(parser string, text []byte) (*ast.Term, error) {
	if !slices.Contains([]string{"json", "yaml", "yml"}, parser) {
		return nil, fmt.Errorf("eksgate parses json and yaml, not %q", parser)
	}
	var document any
	if err := util.Unmarshal(text, &document); err != nil {
		return nil, err
	}
	value, err := ast.InterfaceToValue(document)
	return ast.NewTerm(value), err
}

// fileFunction gives a test the file that it names, relative to the test's own file.
func fileFunction(function *rego.Function, read func(path string) (*ast.Term, error)) func(*rego.Rego) {
	return rego.Function1(function, func(call rego.BuiltinContext, name *ast.Term) (*ast.Term, error) {
		path, err := confined(filepath.Dir(call.Location.File), textOf(name))
		if err != nil {
			return nil, err
		}
		return read(path)
	})
}

// parseCombinedOption lists files as conftest's --combine does: each as {path, contents}, in the order of their paths.
var parseCombinedOption = rego.Function1(parseCombined,
	func(call rego.BuiltinContext, names *ast.Term) (*ast.Term, error) {
		list, ok := names.Value.(*ast.Array)
		if !ok {
			return nil, errors.New("the argument must be an array of paths")
		}
		var files []*ast.Term
		err := list.Sorted().Iter(func(name *ast.Term) error {
			folder := filepath.Dir(call.Location.File)
			path, err := confined(folder, textOf(name))
			if err != nil {
				return err
			}
			contents, err := readDocument(path)
			if err != nil {
				return err
			}
			files = append(files, ast.ObjectTerm(
				ast.Item(ast.StringTerm("path"), ast.StringTerm(filepath.Join(folder, textOf(name)))),
				ast.Item(ast.StringTerm("contents"), contents),
			))
			return nil
		})
		return ast.ArrayTerm(files...), err
	})

// confined resolves a test's file, which must lie under the test's folder or the working directory.
func confined(folder, name string) (string, error) {
	path, err := filepath.Abs(filepath.Join(folder, name))
	if err != nil {
		return "", err
	}
	for _, root := range []string{folder, "."} {
		base, _ := filepath.Abs(root) // the working directory has just been resolved
		if inside, err := filepath.Rel(base, path); err == nil {
			if file, err := os.OpenInRoot(base, inside); err == nil {
				return filepath.Join(root, inside), file.Close()
			}
		}
	}
	return "", fmt.Errorf("%s is not a file under the test's folder or the working directory", name)
}

func readDocument(path string) (*ast.Term, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return parseDocument(strings.TrimPrefix(strings.ToLower(filepath.Ext(path)), "."), text)
}

// hclOption renders a finding's edits as the report does.
var hclOption = rego.Function1(hclOfEdits, func(_ rego.BuiltinContext, edits *ast.Term) (*ast.Term, error) {
	value, err := ast.JSON(edits.Value)
	if err != nil {
		return nil, err
	}
	_, hcl, err := fix.Parse(value)
	return ast.StringTerm(hcl), err
})
