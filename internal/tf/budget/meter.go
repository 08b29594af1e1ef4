package budget

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// errorSteps is the price of an error, which HCL keeps for each turn of a loop.
const errorSteps = 16

// metered is an expression that pays for itself. HCL's walk skips the node that a wrapper embeds, so that one is a
// pair of parentheses.
type metered struct {
	*hclsyntax.ParenthesesExpr
	budget *Budget
	// isHandled is true if the whole value is copied or looked through, and not only picked from.
	isHandled bool
}

func (m *metered) Value(scope *hcl.EvalContext) (value cty.Value, diags hcl.Diagnostics) {
	value = m.budget.Descend(func() cty.Value {
		m.budget.At(m.SrcRange)
		value, diags = m.Expression.Value(scope)
		m.budget.At(m.SrcRange)
		if m.budget.Spend(float64(errorSteps*len(diags))) && m.isHandled {
			m.budget.Hold(Size(value))
		}
		return value
	})
	if m.budget.Err() != nil {
		return value, nil // an error would send try() to its fallback
	}
	return value, diags
}

// Meter returns a copy of an expression that draws on the budget. The copy is in native syntax.
func (b *Budget) Meter(expr hcl.Expression) hclsyntax.Expression { return b.handled(native(expr)) }

func (b *Budget) handled(expr hclsyntax.Expression) hclsyntax.Expression { return b.meter(expr, true) }

func (b *Budget) pickedFrom(expr hclsyntax.Expression) hclsyntax.Expression {
	return b.meter(expr, false)
}

func (b *Budget) meter(expr hclsyntax.Expression, isHandled bool) hclsyntax.Expression {
	if expr == nil {
		return nil
	}
	return &metered{&hclsyntax.ParenthesesExpr{Expression: b.copy(expr), SrcRange: expr.Range()}, b, isHandled}
}

// copy meters the parts of an expression.
func (b *Budget) copy(expr hclsyntax.Expression) hclsyntax.Expression {
	switch e := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return b.pickedFrom(e.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return b.pickedFrom(e.Wrapped)
	case *hclsyntax.RelativeTraversalExpr:
		e = new(*e)
		e.Source = b.pickedFrom(e.Source)
		return e
	case *hclsyntax.IndexExpr:
		e = new(*e)
		e.Collection, e.Key = b.pickedFrom(e.Collection), b.handled(e.Key)
		return e
	case *hclsyntax.SplatExpr:
		e = new(*e)
		e.Source, e.Each = b.pickedFrom(e.Source), b.handled(e.Each)
		return e
	case *hclsyntax.ForExpr:
		e = new(*e)
		e.CollExpr, e.CondExpr = b.pickedFrom(e.CollExpr), b.handled(e.CondExpr)
		e.KeyExpr, e.ValExpr = b.handled(e.KeyExpr), b.handled(e.ValExpr)
		return e
	case *hclsyntax.ConditionalExpr:
		e = new(*e)
		e.Condition = b.handled(e.Condition)
		e.TrueResult, e.FalseResult = b.handled(e.TrueResult), b.handled(e.FalseResult)
		return e
	case *hclsyntax.BinaryOpExpr:
		e = new(*e)
		e.LHS, e.RHS = b.handled(e.LHS), b.handled(e.RHS)
		return e
	case *hclsyntax.UnaryOpExpr:
		e = new(*e)
		e.Val = b.handled(e.Val)
		return e
	case *hclsyntax.TemplateExpr:
		return &hclsyntax.TemplateExpr{Parts: mapped(e.Parts, b.handled), SrcRange: e.SrcRange}
	case *hclsyntax.TemplateJoinExpr:
		return &hclsyntax.TemplateJoinExpr{Tuple: b.handled(e.Tuple)}
	case *hclsyntax.ObjectConsKeyExpr:
		if _, isName := e.Wrapped.(*hclsyntax.ScopeTraversalExpr); isName || hcl.ExprAsKeyword(e) != "" {
			return e
		}
		return b.pickedFrom(e.Wrapped)
	case *hclsyntax.FunctionCallExpr:
		return b.copyCall(e)
	}
	return withItems(expr, b.handled, b.handled)
}

func (b *Budget) copyCall(call *hclsyntax.FunctionCallExpr) hclsyntax.Expression {
	call = new(*call)
	call.Args = slices.Clone(call.Args)
	for i, arg := range call.Args {
		switch {
		case call.Name == "lookup" && i == 0 && !call.ExpandFinal:
			call.Args[i] = b.pickedFrom(arg)
		case (call.Name == "convert" || call.Name == "core::convert") && i == 1:
			call.Args[i] = b.MeterType(arg)
		default:
			call.Args[i] = b.handled(arg)
		}
	}
	return call
}

// MeterType is Meter for a type constraint, of which only the defaults are evaluated.
func (b *Budget) MeterType(constraint hclsyntax.Expression) hclsyntax.Expression {
	call, isCall := constraint.(*hclsyntax.FunctionCallExpr)
	if !isCall {
		return withItems(constraint, func(key hclsyntax.Expression) hclsyntax.Expression { return key }, b.MeterType)
	}
	call = new(*call)
	if call.Name == "optional" && len(call.Args) == 2 {
		call.Args = []hclsyntax.Expression{b.MeterType(call.Args[0]), b.handled(call.Args[1])}
	} else {
		call.Args = mapped(call.Args, b.MeterType)
	}
	return call
}

type rewrite func(hclsyntax.Expression) hclsyntax.Expression

// withItems rewrites the items of a tuple or an object, in a copy. It returns anything else as it is.
func withItems(expr hclsyntax.Expression, key, value rewrite) hclsyntax.Expression {
	switch e := expr.(type) {
	case *hclsyntax.TupleConsExpr:
		return &hclsyntax.TupleConsExpr{Exprs: mapped(e.Exprs, value), SrcRange: e.SrcRange}
	case *hclsyntax.ObjectConsExpr:
		items := mapped(e.Items, func(item hclsyntax.ObjectConsItem) hclsyntax.ObjectConsItem {
			return hclsyntax.ObjectConsItem{KeyExpr: key(item.KeyExpr), ValueExpr: value(item.ValueExpr)}
		})
		return &hclsyntax.ObjectConsExpr{Items: items, SrcRange: e.SrcRange}
	}
	return expr
}

// native spells an expression of JSON syntax in native syntax. HCL would parse its strings anew at each evaluation,
// out of the meter's reach.
func native(expr hcl.Expression) hclsyntax.Expression {
	if already, ok := expr.(hclsyntax.Expression); ok {
		return already
	}
	at := expr.Range()
	if items, diags := hcl.ExprList(expr); !diags.HasErrors() {
		return &hclsyntax.TupleConsExpr{Exprs: mapped(items, native), SrcRange: at}
	}
	if pairs, diags := hcl.ExprMap(expr); !diags.HasErrors() {
		items := mapped(pairs, func(pair hcl.KeyValuePair) hclsyntax.ObjectConsItem {
			return hclsyntax.ObjectConsItem{KeyExpr: native(pair.Key), ValueExpr: native(pair.Value)}
		})
		return &hclsyntax.ObjectConsExpr{Items: items, SrcRange: at}
	}
	value, _ := expr.Value(nil) // without a scope, a string is literal and nothing fails
	if value.Type() == cty.String {
		template, diags := hclsyntax.ParseTemplate([]byte(value.AsString()), at.Filename, at.Start)
		if !diags.HasErrors() {
			return template
		}
		value = cty.DynamicVal
	}
	return &hclsyntax.LiteralValueExpr{Val: value, SrcRange: at}
}

func mapped[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
