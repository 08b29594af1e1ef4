package resolve

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/addr"
	"github.com/eksgate/eksgate/internal/tf/code"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// spot is a place in the configuration that holds an expression, or a whole block.
type spot struct {
	scope      *scope
	block, key string
	path       []string
	// planned is the block as the plan describes it.
	planned map[string]*tfjson.Expression
}

func (s spot) source() code.Spot {
	return code.Spot{Module: s.scope.calls, Block: s.block, Key: s.key, Path: s.path}
}

func (s spot) at(path ...string) spot {
	s.path = path
	return s
}

func (r *Resolver) spotOf(resource *planparse.Resource, path []string) spot {
	at := r.scope(resource.Module).blockSpot(resource.Block()).at(path...)
	at.key = resource.Key
	return at
}

func (s *scope) blockSpot(block string) spot {
	at := spot{scope: s, block: block}
	if config := s.declared(block); config != nil {
		at.planned = withRepetition(config.Expressions, config.CountExpression, config.ForEachExpression)
	}
	return at
}

func (r *Resolver) providerSpot(provider *tfjson.ProviderConfig, path []string) spot {
	return spot{
		scope: r.scope(provider.ModuleAddress), block: addr.Join("provider", provider.Name, provider.Alias), path: path,
		planned: provider.Expressions,
	}
}

// callSpot is the module block that makes a scope.
func (s *scope) callSpot() spot {
	planned := withRepetition(s.call.Expressions, s.call.CountExpression, s.call.ForEachExpression)
	return spot{scope: s.parent, block: "module." + s.last().Name, key: s.last().Key, planned: planned}
}

func (s *scope) outputSpot(name string) spot {
	at := spot{scope: s, block: "output." + name}
	if output := s.config.Outputs[name]; output != nil {
		at.planned = map[string]*tfjson.Expression{"value": output.Expression}
	}
	return at
}

func withRepetition(
	arguments map[string]*tfjson.Expression, count, forEach *tfjson.Expression,
) map[string]*tfjson.Expression {
	if count == nil && forEach == nil {
		return arguments
	}
	all := map[string]*tfjson.Expression{"count": count, "for_each": forEach}
	maps.Copy(all, arguments)
	return all
}

// expression is what is known of a spot without evaluating it.
type expression struct {
	written    bool
	constant   val.Value // unknown unless the plan records one
	references []string
	// pooled is true when the references belong to a larger expression, of which the spot is one part.
	pooled bool
}

func (r *Resolver) expressionAt(at spot) expression {
	found := plannedExpression(at.planned, at.path)
	if r.tree.Declares(at.source()) {
		found.references, found.written = r.tree.References(at.source())
		found.pooled = false
	}
	return found
}

func plannedExpression(block map[string]*tfjson.Expression, path []string) expression {
	found := expression{constant: val.Value{Unknown: true}}
	if len(path) == 0 {
		found.written = block != nil
		for _, name := range slices.Sorted(maps.Keys(block)) {
			found.references = append(found.references, plannedExpression(block, []string{name}).references...)
		}
		return found
	}
	planned := block[path[0]]
	switch {
	case planned == nil || planned.ExpressionData == nil:
	case len(planned.NestedBlocks) > 0 && len(path) == 1:
		found.written = true
		for _, nested := range planned.NestedBlocks {
			found.references = append(found.references, plannedExpression(nested, nil).references...)
		}
	case len(planned.NestedBlocks) > 0:
		if i, err := strconv.Atoi(path[1]); err == nil && i < len(planned.NestedBlocks) {
			return plannedExpression(planned.NestedBlocks[i], path[2:])
		}
		return plannedExpression(planned.NestedBlocks[0], path[1:])
	case planned.ConstantValue != tfjson.UnknownConstantValue:
		found.constant = val.Value{Data: planned.ConstantValue}.Get(path[1:]...)
		found.written = found.constant.Set()
	default:
		found.written, found.references, found.pooled = true, addr.WithoutPrefixes(planned.References), len(path) > 1
	}
	return found
}

// leadsTo is the one step of every walk: it returns the spots that a variable, local, each.value or module output
// takes its value from.
func (r *Resolver) leadsTo(from spot, ref addr.Reference) []spot {
	s := from.scope
	switch {
	case ref.Block == "each.value":
		return []spot{from.at("for_each", addr.Unkey(from.key))}
	case ref.Kind == addr.Variable && s.parent != nil:
		return []spot{s.callSpot().at(append([]string{ref.Name}, ref.Path...)...)}
	case ref.Kind == addr.Local:
		return []spot{{scope: s, block: ref.Block, path: append([]string{"value"}, ref.Path...)}}
	case ref.Kind != addr.Module:
		return nil
	}
	var outputs []spot
	for _, child := range r.called(s, ref.Name, ref.Key) {
		if len(ref.Path) > 0 {
			outputs = append(outputs, child.outputSpot(ref.Path[0]).at(append([]string{"value"}, ref.Path[1:]...)...))
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(child.config.Outputs)) {
			outputs = append(outputs, child.outputSpot(name).at("value"))
		}
	}
	return outputs
}

// isHidden reports whether a spot is a local, which plan JSON omits, and there is no source for it.
func (r *Resolver) isHidden(at spot) bool {
	return strings.HasPrefix(at.block, "local.") && !r.tree.Declares(at.source())
}
