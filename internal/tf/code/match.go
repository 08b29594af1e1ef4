package code

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfjson "github.com/hashicorp/terraform-json"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// difference names one way in which a module differs from what was planned, or returns "".
// Source from another commit would give wrong values and wrong lines.
func (m *Module) difference(planned *tfjson.ConfigModule) string {
	blocks := map[string]map[string]*tfjson.Expression{}
	for _, resource := range planned.Resources {
		if resource != nil {
			blocks[resource.Address] = resource.Expressions
		}
	}
	for name, call := range planned.ModuleCalls {
		if call != nil {
			blocks["module."+name] = call.Expressions
		}
	}
	for _, address := range slices.Sorted(maps.Keys(blocks)) {
		b := m.Blocks[address]
		if b == nil {
			if strings.HasPrefix(address, "data.") || strings.HasPrefix(address, "ephemeral.") {
				continue // may be scoped to a check block
			}
			return "it lacks " + address
		}
		if argument := b.differingArgument(blocks[address]); argument != "" {
			return "it has another " + argument + " in " + address
		}
	}
	for _, address := range slices.Sorted(maps.Keys(m.Blocks)) {
		kind, _, _ := strings.Cut(address, ".")
		if _, planned := blocks[address]; !planned &&
			!slices.Contains([]string{"var", "local", "output", "provider"}, kind) {
			return "it also has " + address
		}
	}
	return ""
}

func (b *Block) differingArgument(planned map[string]*tfjson.Expression) string {
	for _, name := range slices.Sorted(maps.Keys(planned)) {
		expression, argument := planned[name], b.Arguments[name]
		if expression == nil || expression.ExpressionData == nil {
			continue
		}
		// Blocks that stand for an attribute, as inline ingress and route do, have no counterpart in the plan.
		if nested := b.Nested[name]; len(nested) > 0 {
			if len(nested) != 1 || nested[0].ForEach != nil || len(expression.NestedBlocks) != 1 {
				continue
			}
			if inner := nested[0].differingArgument(expression.NestedBlocks[0]); inner != "" {
				return inner
			}
			continue
		}
		if differs(argument, expression) {
			return name
		}
	}
	return ""
}

func differs(argument *hcl.Attribute, planned *tfjson.Expression) bool {
	constant, isText := planned.ConstantValue.(string)
	if argument == nil {
		return planned.ConstantValue != nil || len(planned.References) > 0
	}
	if written, ok := constantText(argument.Expr); ok {
		isOtherText := isText && !sameText(written, constant)
		return isOtherText || len(planned.References) > 0
	}
	if written, ok := Constant(argument.Expr); ok && !isText {
		return len(planned.References) > 0 || planned.ConstantValue != nil && !sameJSON(written, planned.ConstantValue)
	}
	// A constant that holds "${" is a template in JSON syntax, which the plan reports unevaluated.
	return isText && !strings.Contains(constant, "${") && len(argument.Expr.Variables()) > 0
}

// Constant returns the value of an expression that reads nothing and calls nothing, as a plan would record it.
func Constant(expr hcl.Expression) (constant any, ok bool) {
	if len(expr.Variables()) > 0 {
		return nil, false
	}
	if _, isNative := expr.(hclsyntax.Expression); isNative { // without a scope, JSON syntax evaluates nothing
		expr = withOwnBudget(expr)
	}
	value, diags := expr.Value(nil)
	if diags.HasErrors() {
		return nil, false
	}
	text, err := ctyjson.Marshal(value, value.Type())
	ok = err == nil && json.Unmarshal(text, &constant) == nil
	return constant, ok
}

func sameJSON(a, b any) bool {
	first, _ := json.Marshal(a) // both come from JSON
	second, _ := json.Marshal(b)
	return strings.ReplaceAll(string(first), `\r`, "") == strings.ReplaceAll(string(second), `\r`, "")
}

// sameText allows for a checkout that has changed the line endings of a heredoc.
func sameText(a, b string) bool {
	return strings.ReplaceAll(a, "\r", "") == strings.ReplaceAll(b, "\r", "")
}
