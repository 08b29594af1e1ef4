package eval

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/customdecode"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
)

// typeFunctions are those that say what kind of value their argument is. OpenTofu's assume functions fail the apply
// if they are wrong, so what they state holds.
func typeFunctions() map[string]function.Function {
	functions := map[string]function.Function{
		"assumeequal": taking(anyArgument, assumeEqual), "assumenotnull": taking(anyArgument, first),
		"assumestringprefix": assuming(cty.String),
	}
	for name, kind := range map[string]func(cty.Type) cty.Type{"list": cty.List, "map": cty.Map, "set": cty.Set} {
		for _, bound := range []string{"", "min", "max"} {
			functions["assume"+name+"length"+bound] = assuming(kind(cty.DynamicPseudoType))
		}
	}
	functions["convert"] = function.New(&function.Spec{
		Params: []function.Parameter{*anyArgument, {Type: customdecode.ExpressionType}},
		Type:   function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			return converted(args[0], customdecode.ExpressionFromVal(args[1]))
		},
	})
	return functions
}

func first(args []cty.Value) (cty.Value, error) { return args[0], nil }

func assumeEqual(args []cty.Value) (cty.Value, error) { return args[1], nil }

func assuming(kind cty.Type) function.Function {
	return taking(anyArgument, func(args []cty.Value) (cty.Value, error) { return convert.Convert(args[0], kind) })
}

// converted fits a value to a type constraint. A constraint that cannot be read leaves it as it is.
func converted(value cty.Value, constraint hcl.Expression) (cty.Value, error) {
	kind, defaults, diags := typeexpr.TypeConstraintWithDefaults(constraint)
	if diags.HasErrors() {
		return value, nil
	}
	if defaults != nil && !value.IsNull() {
		value = defaults.Apply(value)
	}
	return convert.Convert(value, kind)
}
