package eval

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/eksgate/eksgate/internal/tf/val"
)

// Terraform gives up on a whole template or document for one unknown part. Here that part becomes a hole, and the
// rest can still be read. To cty a text with holes is a known string, so it is made unknown again wherever
// something would be decided by it.

// adjusted is an expression whose value is passed through a function.
type adjusted struct {
	hclsyntax.Expression
	adjust func(cty.Value) cty.Value
}

func (a *adjusted) Value(scope *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	value, diags := a.Expression.Value(scope)
	return a.adjust(value), diags
}

// admitHoles rewrites an expression in place. On the way, it boxes the collection of each lookup.
func admitHoles(expr hclsyntax.Expression) {
	wrap := func(inner *hclsyntax.Expression, adjust func(cty.Value) cty.Value) {
		// HCL's walk skips the node that a wrapper embeds, so that one is a pair of parentheses.
		*inner = &adjusted{&hclsyntax.ParenthesesExpr{Expression: *inner, SrcRange: (*inner).Range()}, adjust}
	}
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.TemplateExpr:
			for i := range node.Parts {
				wrap(&node.Parts[i], holeIfUnknown)
			}
		case *hclsyntax.BinaryOpExpr:
			wrap(&node.LHS, unknownIfHoley)
			wrap(&node.RHS, unknownIfHoley)
		case *hclsyntax.IndexExpr:
			wrap(&node.Key, unknownIfHoley)
		case *hclsyntax.FunctionCallExpr:
			if node.Name == "lookup" && len(node.Args) > 0 && !node.ExpandFinal {
				wrap(&node.Args[0], boxed)
			}
		}
		return nil
	})
}

func holeIfUnknown(value cty.Value) cty.Value {
	if value.IsKnown() {
		return value
	}
	return cty.StringVal(val.Hole).WithSameMarks(value)
}

func unknownIfHoley(value cty.Value) cty.Value {
	for _, part := range cty.DeepValues(value) {
		part, _ = part.Unmark()
		if part.Type() == cty.String && part.IsKnown() && !part.IsNull() &&
			strings.Contains(part.AsString(), val.Hole) {
			return cty.DynamicVal.WithSameMarks(value)
		}
	}
	return value
}

// adjusting returns a function that adjusts its arguments from the nth on, and then calls another.
func adjusting(f function.Function, from int, adjust func(cty.Value) cty.Value) function.Function {
	return taking(anyArgument, func(args []cty.Value) (cty.Value, error) {
		for i := from; i < len(args); i++ {
			args[i] = adjust(args[i])
		}
		return call(f, args)
	})
}

// packing returns an encoding function that keeps a text with holes, for val's Unpack.
func packing(f function.Function, gzips bool) function.Function {
	return taking(anyArgument, func(args []cty.Value) (cty.Value, error) {
		if len(args) != 1 || unknownIfHoley(args[0]).IsKnown() || !args[0].IsKnown() || args[0].Type() != cty.String {
			return call(f, args)
		}
		text, marks := args[0].Unmark()
		return cty.StringVal(val.Pack(text.AsString(), gzips)).WithMarks(marks), nil
	})
}

// withHoles puts a hole in place of each unknown part of a value that is about to be encoded.
func withHoles(value cty.Value) cty.Value {
	if value.IsWhollyKnown() {
		return value
	}
	converted := fromCty(value)
	return toCty(val.Value{Data: converted.Outlined(), Sensitive: converted.Sensitive, Assumes: converted.Assumes})
}
