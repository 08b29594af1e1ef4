package code

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/eksgate/eksgate/internal/tf/budget"
)

// Block is a block of either syntax, read without its provider's schema.
// In JSON syntax a nested block looks like an argument, and is treated as one.
type Block struct {
	at        hcl.Range
	Arguments hcl.Attributes
	Nested    map[string][]*Block
	// ForEach and Iterator are set on the content of a dynamic block.
	ForEach  hcl.Expression
	Iterator string
	// overridden is true when an override file changes it.
	overridden bool
}

func newBlock(at hcl.Range, body hcl.Body) *Block {
	b := &Block{at: at, Nested: map[string][]*Block{}}
	b.Arguments, _ = body.JustAttributes() // complains of nested blocks, and returns the arguments all the same
	native, ok := body.(*hclsyntax.Body)
	if !ok {
		return b
	}
	for _, inner := range native.Blocks {
		name, nested := inner.Type, newBlock(inner.DefRange(), inner.Body)
		if name == "dynamic" && len(inner.Labels) == 1 {
			name, nested = inner.Labels[0], nested.content(inner.Labels[0])
		}
		if nested != nil {
			b.Nested[name] = append(b.Nested[name], nested)
		}
	}
	return b
}

// content unwraps a dynamic block.
func (b *Block) content(label string) *Block {
	if len(b.Nested["content"]) == 0 || b.Arguments["for_each"] == nil {
		return nil
	}
	content := b.Nested["content"][0]
	content.ForEach, content.Iterator = b.Arguments["for_each"].Expr, label
	if iterator := b.Arguments["iterator"]; iterator != nil {
		content.Iterator = hcl.ExprAsKeyword(iterator.Expr)
	}
	return content
}

// override applies a block of an override file.
func (b *Block) override(with *Block) {
	b.overridden = true
	maps.Copy(b.Arguments, with.Arguments)
	maps.Copy(b.Nested, with.Nested)
}

// Site is as near as the source comes to a path within a block.
type Site struct {
	at hcl.Range
	// Expr is nil when the path ends at a block, or names something that is not written.
	Expr hcl.Expression
	// Rest is the part of the path that lies within Expr's value.
	Rest []string
	// Dynamic lists the dynamic blocks on the way, outermost first.
	Dynamic []*Block
}

// Find follows a path of argument names, nested block types and positions.
func (b *Block) Find(path []string) Site {
	found := Site{at: b.at, Rest: path}
	for len(found.Rest) > 0 {
		name := found.Rest[0]
		if argument := b.Arguments[name]; argument != nil {
			found.at, found.Expr, found.Rest = argument.Range, argument.Expr, found.Rest[1:]
			return found.narrowed()
		}
		blocks, position := b.Nested[name], 0
		if len(blocks) == 0 {
			break
		}
		found.Rest = found.Rest[1:]
		if len(found.Rest) > 0 {
			if i, err := strconv.Atoi(found.Rest[0]); err == nil && i >= 0 && i < len(blocks) {
				position, found.Rest = i, found.Rest[1:]
			}
		}
		b = blocks[position]
		found.at = b.at
		if b.ForEach != nil {
			found.Dynamic = append(found.Dynamic, b)
		}
	}
	return found
}

// narrowed steps into object constructors for as long as they spell the path out.
func (s Site) narrowed() Site {
	for len(s.Rest) > 0 {
		pair, ok := item(s.Expr, s.Rest[0])
		if !ok {
			break
		}
		s.at, s.Expr, s.Rest = hcl.RangeBetween(pair.Key.Range(), pair.Value.Range()), pair.Value, s.Rest[1:]
	}
	return s
}

// inDocument goes on where narrowed stops: into what jsonencode is given, and to an item of a list that is written out.
func (s Site) inDocument() Site {
	if call, ok := s.Expr.(*hclsyntax.FunctionCallExpr); ok && call.Name == "jsonencode" && len(call.Args) == 1 {
		s.Expr = call.Args[0]
		s = s.narrowed()
		if list, ok := s.Expr.(*hclsyntax.TupleConsExpr); ok && len(s.Rest) == 1 {
			if i, err := strconv.Atoi(s.Rest[0]); err == nil && i >= 0 && i < len(list.Exprs) {
				s.at = list.Exprs[i].Range()
			}
		}
	}
	return s
}

func item(object hcl.Expression, name string) (hcl.KeyValuePair, bool) {
	pairs, _ := hcl.ExprMap(object)
	for _, pair := range pairs {
		if key, ok := constantText(pair.Key); ok && key == name {
			return pair, true
		}
	}
	return hcl.KeyValuePair{}, false
}

func constantText(expr hcl.Expression) (string, bool) {
	if len(expr.Variables()) > 0 {
		return "", false
	}
	return textIn(&hcl.EvalContext{}, expr)
}

// withOwnBudget meters a name, a path or a constant. Each takes about as many steps as it is long.
func withOwnBudget(expr hcl.Expression) hcl.Expression {
	const leastSteps, stepsPerByte = 1024, 4
	length := max(expr.Range().End.Byte-expr.Range().Start.Byte, 0)
	return budget.New(leastSteps + stepsPerByte*length).Meter(expr)
}

func textIn(scope *hcl.EvalContext, expr hcl.Expression) (string, bool) {
	value, diags := withOwnBudget(expr).Value(scope)
	if diags.HasErrors() || value.Type() != cty.String || value.IsNull() || !value.IsKnown() {
		return "", false
	}
	return value.AsString(), true
}

// mergedObjects returns the arguments of a call of merge, the one that wins first, or else the expression itself.
func mergedObjects(expr hcl.Expression) []hcl.Expression {
	call, diags := hcl.ExprCall(expr)
	if diags.HasErrors() || call.Name != "merge" {
		return []hcl.Expression{expr}
	}
	slices.Reverse(call.Arguments)
	return call.Arguments
}

// references lists what the site reads, spelled as a plan spells it.
func (s Site) references() []string {
	var references []string
	for _, dynamic := range s.Dynamic {
		references = append(references, referencesOf(dynamic.ForEach)...)
	}
	if s.Expr == nil {
		return references
	}
	if traversal, diags := hcl.AbsTraversalForExpr(s.Expr); !diags.HasErrors() && len(traversal) > 1 {
		// The expression is a bare reference, so the rest of the path carries on from it.
		reference := Spell(traversal)
		for _, step := range s.Rest {
			reference += "." + step
		}
		return append(references, reference)
	}
	return append(references, referencesOf(s.Expr)...)
}

func (b *Block) references() []string {
	var references []string
	if b.ForEach != nil {
		references = referencesOf(b.ForEach)
	}
	for _, argument := range b.Arguments {
		references = append(references, referencesOf(argument.Expr)...)
	}
	for _, blocks := range b.Nested {
		for _, nested := range blocks {
			references = append(references, nested.references()...)
		}
	}
	return references
}

func referencesOf(expr hcl.Expression) []string {
	var references []string
	for _, traversal := range expr.Variables() {
		references = append(references, Spell(traversal))
	}
	return references
}

// Spell writes a reference as a plan does.
func Spell(traversal hcl.Traversal) string {
	var text strings.Builder
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			text.WriteString(step.Name)
		case hcl.TraverseAttr:
			text.WriteString("." + step.Name)
		case hcl.TraverseIndex:
			text.WriteString(KeyOf(step.Key))
		}
	}
	return text.String()
}

// KeyOf writes an instance key or an index as an address does.
func KeyOf(key cty.Value) string {
	switch {
	case key.IsNull():
		return "[]"
	case key.Type() == cty.Number && budget.Size(key) <= budget.MaxSize:
		return "[" + key.AsBigFloat().Text('f', -1) + "]"
	case key.Type() == cty.String:
		return "[" + strconv.Quote(key.AsString()) + "]"
	}
	return "[]"
}
