package resolve

import (
	"maps"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/addr"
	"github.com/eksgate/eksgate/internal/tf/timeline"
)

// Timeline works out the order of the apply. It looks into modules that nothing else is asked of, even removed ones,
// so it leaves no note of one whose source is missing.
func (r *Resolver) Timeline() (order *timeline.Timeline) {
	if missed := r.tree.Quietly(func() { order = timeline.New(r.plan.Resources, r.graph) }); missed {
		r.graph = newGraph(r) // so that a later question meets that module again
	}
	return order
}

func (g *graph) BlockOf(resource *planparse.Resource) *timeline.Need {
	return g.block(g.scopeOf(resource.Module), resource.Block())
}

// ProvidersOf goes by the resource's type once its block is gone, as the plan then names no provider.
func (g *graph) ProvidersOf(resource *planparse.Resource) []*timeline.Need {
	configs := g.plan.Config.ProviderConfigs
	declared := g.scopeOf(resource.Module).declared(resource.Block())
	if declared != nil && configs[declared.ProviderConfigKey] != nil {
		return []*timeline.Need{g.provider(configs[declared.ProviderConfigKey])}
	}
	var providers []*timeline.Need
	for _, key := range slices.Sorted(maps.Keys(configs)) {
		if config := configs[key]; config != nil && strings.HasPrefix(resource.Type, config.Name+"_") {
			providers = append(providers, g.provider(config))
		}
	}
	return providers
}

func (g *graph) DestroysLast(address string) (last, known bool) { return g.tree.DestroysLast(address) }

func (g *graph) awaitedBy(resource *planparse.Resource) timeline.Awaited {
	block := g.BlockOf(resource)
	if _, done := g.awaited[block]; !done {
		g.awaited[block] = block.Awaited()
	}
	return g.awaited[block]
}

// WaitsFor reports whether a resource's block depends on another's, by references or depends_on, whether or not either
// changes. Two instances of one module do not depend on each other. The timeline has the order of the apply.
func (r *Resolver) WaitsFor(resource, other *planparse.Resource) bool {
	awaited, block := r.graph.awaitedBy(resource), r.graph.BlockOf(other).Block
	isInState := awaited.Hidden && slices.Contains(resource.DependsOn, block) // the state saw through the locals
	return (awaited.Blocks[block] || isInState) && !r.AreSiblings(resource, other)
}

// Awaited returns the blocks that a resource is known to depend on, as addresses without keys. Do not change them.
func (r *Resolver) Awaited(resource *planparse.Resource) map[string]bool {
	return r.graph.awaitedBy(resource).Blocks
}

// MayWait reports whether a local hides a part of what a resource depends on.
func (r *Resolver) MayWait(resource *planparse.Resource) bool {
	return r.graph.awaitedBy(resource).Hidden
}

// AreSiblings reports whether two resources are in different instances of one module.
func (r *Resolver) AreSiblings(a, b *planparse.Resource) bool {
	return a.Module != b.Module && r.graph.scopeOf(a.Module) == r.graph.scopeOf(b.Module)
}

// Postpones reports whether any change to a resource would put off the read of a data source until the apply.
// That takes a direct reference or a depends_on. A value that passes through a local or an output does not.
func (r *Resolver) Postpones(resource, data *planparse.Resource) bool {
	at := r.spotOf(data, nil)
	if resource.Module == data.Module && slices.ContainsFunc(r.expressionAt(at).references, func(text string) bool {
		return addr.ParseReference(text).Block == resource.Block()
	}) {
		return true
	}
	s, dependsOn := r.graph.scopeOf(data.Module), &timeline.Need{}
	if config := s.declared(data.Block()); config != nil {
		r.graph.addReferences(dependsOn, spot{scope: s}, config.DependsOn)
	}
	for ; s.parent != nil; s = s.parent {
		r.graph.addReferences(dependsOn, spot{scope: s.parent}, s.call.DependsOn)
	}
	return dependsOn.Awaited().Blocks[addr.WithoutKeys(resource.Address)]
}
