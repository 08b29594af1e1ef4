package source

import (
	"maps"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// block is a block of either syntax, read without its provider's schema.
// In JSON syntax a nested block looks like an argument, and is treated as one.
type block struct {
	at        hcl.Range
	arguments hcl.Attributes
	nested    map[string][]*block
	// forEach and iterator are set on the content of a dynamic block.
	forEach  hcl.Expression
	iterator string
}

func newBlock(at hcl.Range, body hcl.Body) *block {
	b := &block{at: at, nested: map[string][]*block{}}
	b.arguments, _ = body.JustAttributes() // complains of nested blocks, and returns the arguments all the same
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
			b.nested[name] = append(b.nested[name], nested)
		}
	}
	return b
}

// content unwraps a dynamic block.
func (b *block) content(label string) *block {
	if len(b.nested["content"]) == 0 || b.arguments["for_each"] == nil {
		return nil
	}
	content := b.nested["content"][0]
	content.forEach, content.iterator = b.arguments["for_each"].Expr, label
	if iterator := b.arguments["iterator"]; iterator != nil {
		content.iterator = hcl.ExprAsKeyword(iterator.Expr)
	}
	return content
}

// override applies a block of an override file.
func (b *block) override(with *block) {
	maps.Copy(b.arguments, with.arguments)
	maps.Copy(b.nested, with.nested)
}

// site is as near as the source comes to a path within a block.
type site struct {
	at hcl.Range
	// expr is nil when the path ends at a block, or names something that is not written.
	expr hcl.Expression
	// rest is the part of the path that lies within expr's value.
	rest []string
	// dynamic lists the dynamic blocks on the way, outermost first.
	dynamic []*block
}

func (b *block) find(path []string) site {
	found := site{at: b.at, rest: path}
	for len(found.rest) > 0 {
		name := found.rest[0]
		if argument := b.arguments[name]; argument != nil {
			found.at, found.expr, found.rest = argument.Range, argument.Expr, found.rest[1:]
			return found.narrowed()
		}
		blocks, position := b.nested[name], 0
		if len(blocks) == 0 {
			break
		}
		found.rest = found.rest[1:]
		if len(found.rest) > 0 {
			if i, err := strconv.Atoi(found.rest[0]); err == nil && i >= 0 && i < len(blocks) {
				position, found.rest = i, found.rest[1:]
			}
		}
		b = blocks[position]
		found.at = b.at
		if b.forEach != nil {
			found.dynamic = append(found.dynamic, b)
		}
	}
	return found
}

// narrowed steps into object constructors for as long as they spell the path out.
func (s site) narrowed() site {
	for len(s.rest) > 0 {
		pair, ok := item(s.expr, s.rest[0])
		if !ok {
			break
		}
		s.at, s.expr, s.rest = hcl.RangeBetween(pair.Key.Range(), pair.Value.Range()), pair.Value, s.rest[1:]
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
	value, diags := expr.Value(&hcl.EvalContext{})
	if diags.HasErrors() || value.Type() != cty.String || value.IsNull() || !value.IsKnown() {
		return "", false
	}
	return value.AsString(), true
}

// references lists what the site reads, spelled as a plan spells it.
func (s site) references() []string {
	var references []string
	for _, dynamic := range s.dynamic {
		references = append(references, referencesOf(dynamic.forEach)...)
	}
	if s.expr == nil {
		return references
	}
	if traversal, diags := hcl.AbsTraversalForExpr(s.expr); !diags.HasErrors() && len(traversal) > 1 {
		// The expression is a bare reference, so the rest of the path carries on from it.
		reference := spell(traversal)
		for _, step := range s.rest {
			reference += "." + step
		}
		return append(references, reference)
	}
	return append(references, referencesOf(s.expr)...)
}

func (b *block) references() []string {
	var references []string
	if b.forEach != nil {
		references = referencesOf(b.forEach)
	}
	for _, argument := range b.arguments {
		references = append(references, referencesOf(argument.Expr)...)
	}
	for _, blocks := range b.nested {
		for _, nested := range blocks {
			references = append(references, nested.references()...)
		}
	}
	return references
}

func referencesOf(expr hcl.Expression) []string {
	var references []string
	for _, traversal := range expr.Variables() {
		references = append(references, spell(traversal))
	}
	return references
}

func spell(traversal hcl.Traversal) string {
	var text strings.Builder
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			text.WriteString(step.Name)
		case hcl.TraverseAttr:
			text.WriteString("." + step.Name)
		case hcl.TraverseIndex:
			text.WriteString(keyOf(step.Key))
		}
	}
	return text.String()
}

func keyOf(key cty.Value) string {
	switch {
	case key.IsNull():
		return "[]"
	case key.Type() == cty.Number:
		return "[" + key.AsBigFloat().Text('f', -1) + "]"
	case key.Type() == cty.String:
		return "[" + strconv.Quote(key.AsString()) + "]"
	}
	return "[]"
}
