package code

import (
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/eksgate/eksgate/internal/tf/addr"
)

// Written is a site on a value's way, with the module and the block that it is in.
type Written struct {
	Site
	In   *Module
	Spot Spot
	// Forks is true when the value may also come from another branch of this site.
	Forks bool
}

// tracer follows a value back through whatever hands it on unchanged: variables, locals, each.value, merge and try.
type tracer struct {
	*Tree
	// budget ends a cycle of locals, and the search of an expression with very many branches.
	budget int
}

// Origins returns the sites that a value passes on its way to a spot, from the spot back to where it is written out.
// It is empty if nothing sets the value.
func (t *Tree) Origins(spot Spot) []Written { return (&tracer{t, 1000}).from(spot) }

func (t *tracer) from(spot Spot) []Written {
	b := t.Block(spot)
	if b == nil {
		return nil
	}
	found := b.Find(spot.Path)
	if found.Expr == nil {
		return nil
	}
	return t.through(spot, found)
}

func (t *tracer) through(spot Spot, found Site) []Written {
	t.budget--
	if t.budget < 0 {
		return nil
	}
	found = found.narrowed()
	here := []Written{{Site: found, In: t.Module(spot.Module), Spot: spot}}
	if _, isObject := found.Expr.(*hclsyntax.ObjectConsExpr); isObject && len(found.Rest) > 0 {
		return nil // it lacks the key
	}
	if traversal, diags := hcl.AbsTraversalForExpr(found.Expr); !diags.HasErrors() {
		return t.behind(spot, here, traversal)
	}
	branches, forwards := branchesOf(found, spot)
	_, isConditional := found.Expr.(*hclsyntax.ConditionalExpr)
	here[0].Forks = isConditional && len(branches) > 1
	for _, branch := range branches {
		if further := t.through(spot, branch); len(further) > 0 {
			return append(here, further...)
		}
	}
	if forwards {
		return nil
	}
	return here
}

// behind goes on from a bare reference.
func (t *tracer) behind(spot Spot, here []Written, traversal hcl.Traversal) []Written {
	found, ref := here[0].Site, addr.ParseReference(Spell(traversal))
	path := slices.Concat(ref.Path, found.Rest)
	var further []Written
	switch dynamic := slices.IndexFunc(found.Dynamic, func(b *Block) bool {
		return b.Iterator == traversal.RootName()
	}); {
	case dynamic >= 0:
		each := found.Dynamic[dynamic].ForEach
		further = t.through(spot, Site{
			at: each.Range(), Expr: each, Rest: append([]string{"0"}, path...), Dynamic: found.Dynamic[:dynamic],
		})
	case ref.Block == "each.value":
		further = t.from(spot.At(append([]string{"for_each", addr.Unkey(spot.Key)}, path...)...))
	case ref.Kind == addr.Local:
		further = t.from(Spot{Module: spot.Module, Block: ref.Block, Path: append([]string{"value"}, path...)})
	case ref.Kind == addr.Variable && len(spot.Module) > 0:
		further = t.from(spot.Call().At(append([]string{ref.Name}, path...)...))
	case ref.Kind == addr.Variable && t.unit != nil:
		if input, ok := t.unit.input(ref.Name); ok {
			input.Rest = path
			further = []Written{{Site: input.narrowed(), In: t.unit.text}}
		}
	default:
		return here
	}
	if len(further) == 0 {
		return nil
	}
	return append(here, further...)
}

// branchesOf lists the parts of an expression from which its value may come, the likeliest first.
// It reports false for an expression that makes a value of its own.
func branchesOf(found Site, spot Spot) (branches []Site, forwards bool) {
	add := func(expr hcl.Expression, rest ...string) {
		branches = append(branches, Site{at: expr.Range(), Expr: expr, Rest: rest, Dynamic: found.Dynamic})
	}
	switch expr := found.Expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		add(expr.Expression, found.Rest...)
	case *hclsyntax.TemplateWrapExpr:
		add(expr.Wrapped, found.Rest...)
	case *hclsyntax.ConditionalExpr:
		for _, result := range []hcl.Expression{expr.TrueResult, expr.FalseResult} {
			if hcl.ExprAsKeyword(result) != "null" {
				add(result, found.Rest...)
			}
		}
	case *hclsyntax.TupleConsExpr:
		if len(found.Rest) == 0 {
			return nil, false
		}
		if i, err := strconv.Atoi(found.Rest[0]); err == nil && i >= 0 && i < len(expr.Exprs) {
			add(expr.Exprs[i], found.Rest[1:]...)
		}
	case *hclsyntax.IndexExpr:
		if !slices.Equal(referencesOf(expr.Key), []string{"each.key"}) ||
			expr.Key.Range().End.Byte-expr.Key.Range().Start.Byte != len("each.key") {
			return nil, false
		}
		add(expr.Collection, append([]string{addr.Unkey(spot.Key)}, found.Rest...)...)
	case *hclsyntax.ForExpr:
		isFilter := expr.KeyExpr != nil && hcl.ExprAsKeyword(expr.KeyExpr) == expr.KeyVar &&
			hcl.ExprAsKeyword(expr.ValExpr) == expr.ValVar
		if !isFilter {
			return nil, false
		}
		add(expr.CollExpr, found.Rest...)
	case *hclsyntax.FunctionCallExpr:
		switch expr.Name {
		case "merge":
			if len(found.Rest) == 0 {
				return nil, false
			}
			for _, object := range mergedObjects(expr) {
				add(object, found.Rest...)
			}
		case "try", "coalesce", "tomap", "tolist", "tostring", "sensitive", "nonsensitive":
			for _, argument := range expr.Args {
				add(argument, found.Rest...)
			}
		case "lookup":
			if len(expr.Args) < 2 {
				return nil, false
			}
			key, _ := constantText(expr.Args[1])
			add(expr.Args[0], append([]string{key}, found.Rest...)...)
			for _, fallback := range expr.Args[2:] {
				add(fallback, found.Rest...)
			}
		default:
			return nil, false
		}
	default:
		return nil, false
	}
	return branches, true
}
