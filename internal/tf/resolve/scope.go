package resolve

import (
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/addr"
	"github.com/eksgate/eksgate/internal/tf/config"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// scope is one instance of a module.
type scope struct {
	address   string
	calls     []addr.Call
	parent    *scope
	children  []*scope
	call      *tfjson.ModuleCall   // empty for the root, and for a module that was removed
	config    *tfjson.ConfigModule // empty for a module that was removed
	instances map[string][]*planparse.Resource
	blocks    map[string]*tfjson.ConfigResource
}

func (r *Resolver) scope(address string) *scope {
	if s := r.scopes[address]; s != nil {
		return s
	}
	s := &scope{address: address, call: &tfjson.ModuleCall{}, config: r.plan.Config.RootModule, instances: map[string][]*planparse.Resource{}}
	r.scopes[address] = s
	if s.calls, _ = addr.CutModule(address); len(s.calls) > 0 {
		s.parent, s.config = r.scope(addr.ModuleAddress(s.calls[:len(s.calls)-1])), &tfjson.ConfigModule{}
		s.parent.children = append(s.parent.children, s)
		if call := s.parent.config.ModuleCalls[s.last().Name]; call != nil && call.Module != nil {
			s.call, s.config = call, call.Module
		}
	}
	return s
}

func (s *scope) last() addr.Call { return s.calls[len(s.calls)-1] }

func (s *scope) declared(block string) *tfjson.ConfigResource {
	if s.blocks == nil {
		s.blocks = make(map[string]*tfjson.ConfigResource, len(s.config.Resources))
		for _, resource := range s.config.Resources {
			if resource != nil {
				s.blocks[resource.Address] = resource
			}
		}
	}
	return s.blocks[block]
}

// called returns the instances of a module call: the one with the key, or all of them.
func (r *Resolver) called(s *scope, name, key string) []*scope {
	call := s.config.ModuleCalls[name]
	if key != "" || call != nil && call.CountExpression == nil && call.ForEachExpression == nil {
		return []*scope{r.scope(addr.Join(s.address, "module", name, key))}
	}
	return slices.DeleteFunc(slices.Clone(s.children), func(child *scope) bool { return child.last().Name != name })
}

// within returns every resource in a module instance and below it.
func (s *scope) within() []*planparse.Resource {
	var resources []*planparse.Resource
	for _, block := range slices.Sorted(maps.Keys(s.instances)) {
		resources = append(resources, s.instances[block]...)
	}
	for _, child := range s.children {
		resources = append(resources, child.within()...)
	}
	return resources
}

// spot is a place in the configuration that holds an expression, or a whole block.
type spot struct {
	scope      *scope
	block, key string
	path       []string
	// planned is the block as the plan describes it.
	planned map[string]*tfjson.Expression
}

func (s spot) source() config.Spot {
	return config.Spot{Module: s.scope.calls, Block: s.block, Key: s.key, Path: s.path}
}

func (s spot) at(path ...string) spot {
	s.path = path
	return s
}

func (r *Resolver) spotOf(resource *planparse.Resource, path []string) spot {
	at := spot{scope: r.scope(resource.Module), block: resource.Block(), key: resource.Key, path: path}
	if config := at.scope.declared(at.block); config != nil {
		at.planned = withRepetition(config.Expressions, config.CountExpression, config.ForEachExpression)
	}
	return at
}

func (r *Resolver) providerSpot(provider *tfjson.ProviderConfig, path []string) spot {
	return spot{scope: r.scope(provider.ModuleAddress), block: addr.Join("provider", provider.Name, provider.Alias), path: path, planned: provider.Expressions}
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

func withRepetition(arguments map[string]*tfjson.Expression, count, forEach *tfjson.Expression) map[string]*tfjson.Expression {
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
	case len(planned.NestedBlocks) > 0:
		return plannedExpression(planned.NestedBlocks[0], path[1:])
	case planned.ConstantValue != tfjson.UnknownConstantValue:
		found.constant = val.Value{Data: planned.ConstantValue}.Get(path[1:]...)
		found.written = found.constant.Set()
	default:
		found.written, found.references, found.pooled = true, withoutPrefixes(planned.References), len(path) > 1
	}
	return found
}

// withoutPrefixes drops the shorter forms that a plan lists after each reference.
func withoutPrefixes(references []string) []string {
	var whole []string
	for i, reference := range references {
		if i == 0 || !strings.HasPrefix(references[i-1], reference+".") && !strings.HasPrefix(references[i-1], reference+"[") {
			whole = append(whole, reference)
		}
	}
	return whole
}
