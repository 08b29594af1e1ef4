package custom

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/types"
	"github.com/open-policy-agent/opa/v1/util"

	"github.com/eksgate/eksgate/internal/policy"
	"github.com/eksgate/eksgate/internal/support/suggest"
	"github.com/eksgate/eksgate/internal/tf/val"
	"github.com/eksgate/eksgate/schema"
)

// newCompiler returns a sandboxed compiler that checks input.eks against its schema, and leaves the plan untyped.
func newCompiler(modules map[string]*ast.Module) (*ast.Compiler, error) {
	compiler := ast.NewCompiler().WithCapabilities(extendedCapabilities())
	keys := map[string]any{}
	for _, module := range modules {
		ast.WalkRefs(module, func(ref ast.Ref) bool {
			if key, ok := inputKey(ref); ok {
				keys[key] = map[string]any{}
			}
			return false
		})
	}
	// A policy that also calls the plan by another name may read keys that no reference shows.
	if _, readsEKS := keys["eks"]; !readsEKS ||
		slices.ContainsFunc(slices.Collect(maps.Values(modules)), rebindsInput) {
		return compiler, nil
	}
	var facts map[string]any
	if err := util.UnmarshalJSON(schema.EKS, &facts); err != nil {
		return nil, err
	}
	definitions := facts["$defs"]
	delete(facts, "$defs")
	delete(facts, "$schema")
	keys["eks"] = facts
	schemas := ast.NewSchemaSet()
	schemas.Put(ast.SchemaRootRef, map[string]any{"type": "object", "properties": keys, "$defs": definitions})
	return compiler.WithSchemas(schemas), nil
}

// inputKey returns the top-level key of the input that a reference names.
func inputKey(ref ast.Ref) (string, bool) {
	if len(ref) < 2 || !ref.HasPrefix(ast.InputRootRef) {
		return "", false
	}
	key, ok := ref[1].Value.(ast.String)
	return string(key), ok
}

// rebindsInput reports whether a module imports the whole input, or assigns it to a variable.
func rebindsInput(module *ast.Module) bool {
	rebinds := slices.ContainsFunc(module.Imports, func(i *ast.Import) bool {
		return i.Path.Equal(ast.InputRootDocument) || i.Path.Value.Compare(ast.InputRootRef) == 0
	})
	isInput := func(term *ast.Term) bool { return term != nil && term.Value.Compare(ast.InputRootRef) == 0 }
	ast.WalkRules(module, func(rule *ast.Rule) bool {
		rebinds = rebinds || isInput(rule.Head.Value)
		return false
	})
	ast.WalkExprs(module, func(expr *ast.Expr) bool {
		binds := expr.IsAssignment() || expr.IsEquality()
		rebinds = rebinds || binds && slices.ContainsFunc(expr.Operands(), isInput)
		return false
	})
	return rebinds
}

func compile(modules map[string]*ast.Module) (*ast.Compiler, error) {
	compiler, err := newCompiler(modules)
	if err != nil {
		return nil, err
	}
	compiler.Compile(modules)
	if compiler.Failed() {
		return nil, explain(compiler.Errors)
	}
	return compiler, nil
}

// explain words OPA's errors, each as FILE:LINE: cause.
func explain(err error) error {
	all, ok := errors.AsType[ast.Errors](err)
	if !ok {
		return err
	}
	var lines []string
	for _, e := range all[:min(len(all), 5)] {
		message := e.Message
		if name, ok := strings.CutPrefix(message, "undefined function "); ok && ast.BuiltinMap[name] != nil {
			message = name + " is not allowed: policies get no network, environment, files or randomness"
		}
		switch detail := e.Details.(type) {
		case *ast.RefErrInvalidDetail:
			var choices []string
			for _, choice := range detail.OneOf {
				choices = append(choices, strings.Trim(choice.String(), `"`))
			}
			if len(choices) > 0 && detail.Pos < len(detail.Ref) {
				message += fmt.Sprintf(". Did you mean %q?", suggest.Nearest(textOf(detail.Ref[detail.Pos]), choices))
			}
		case *ast.UnificationErrDetail:
			message += fmt.Sprintf(": %.80s cannot equal %.80s", types.Sprint(detail.Left), types.Sprint(detail.Right))
		case *ast.ArgErrDetail:
			message += fmt.Sprintf(": it takes %.160s", detail.Want)
		}
		lines = append(lines, at(e.Location)+message)
	}
	return errors.New(strings.Join(slices.Compact(lines), "; "))
}

func at(location *ast.Location) string {
	if location == nil {
		return ""
	}
	return fmt.Sprintf("%s:%d: ", location.File, location.Row)
}

// checkFieldNames catches the misspelt field that the schema cannot: one read from a function's argument, or from
// a set that a rule has built. In rules that read only input.eks, a field must be the model's or the policy's own.
func checkFieldNames(rules []*ast.Rule, modules map[string]*ast.Module, data map[string]any) error {
	var document val.Value
	if err := util.UnmarshalJSON(schema.EKS, &document.Data); err != nil {
		return err
	}
	fields := document.Get("properties").Keys()
	for _, name := range document.Get("$defs").Keys() {
		fields = append(fields, document.Get("$defs", name, "properties").Keys()...)
	}
	own := ownNames(modules, data)
	var err error
	for _, rule := range rules {
		ast.WalkRefs(rule, func(ref ast.Ref) bool {
			if root, _ := ref[0].Value.(ast.Var); !root.IsGenerated() {
				return false
			}
			for _, step := range ref[1:] {
				if name, ok := step.Value.(ast.String); ok && err == nil && isDotted(step) && !own[string(name)] &&
					!slices.Contains(fields, string(name)) {
					err = fmt.Errorf("%sinput.eks has no field %s. Did you mean %q?", at(step.Location), name,
						suggest.Nearest(string(name), fields))
				}
			}
			return false
		})
	}
	return err
}

// isDotted tells x.name from x["name"], which is how a policy looks up a key that is a value, such as a cluster's name.
func isDotted(step *ast.Term) bool {
	return step.Location != nil && !strings.ContainsAny(string(step.Location.Text), "\"`")
}

// ownNames gathers the keys of the objects that policies and their data spell out.
func ownNames(modules map[string]*ast.Module, data map[string]any) map[string]bool {
	names := map[string]bool{"eks": true}
	collect := func(term *ast.Term) bool {
		if object, ok := term.Value.(ast.Object); ok {
			for _, key := range object.Keys() {
				name, _ := key.Value.(ast.String)
				names[string(name)] = true
			}
		}
		return false
	}
	for _, module := range modules {
		ast.WalkTerms(module, collect)
	}
	if term, err := policy.TermOf(data); err == nil {
		ast.WalkTerms(term, collect)
	}
	return names
}
