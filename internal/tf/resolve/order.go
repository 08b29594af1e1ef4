package resolve

import (
	"maps"
	"slices"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/addr"
)

// Prerequisites returns the resources that Terraform finishes before it starts on this one.
// The list is not exact when a local hides part of the graph.
func (r *Resolver) Prerequisites(resource *planparse.Resource) (before []*planparse.Resource, exact bool) {
	g := &graph{Resolver: r, seen: map[string]bool{}, exact: true}
	g.requirements(resource)
	return g.found, g.exact
}

type graph struct {
	*Resolver
	seen  map[string]bool
	found []*planparse.Resource
	exact bool
}

func (g *graph) requirements(resource *planparse.Resource) {
	at := g.spotOf(resource, nil)
	g.expression(at)
	if config := g.Config(resource); config != nil {
		g.references(at.scope, config.DependsOn)
		if provider := g.plan.Config.ProviderConfigs[config.ProviderConfigKey]; provider != nil {
			g.expression(g.providerSpot(provider, nil))
		}
	}
	for s := at.scope; s.parent != nil; s = s.parent {
		g.references(s.parent, s.call.DependsOn)
		g.expression(s.callSpot().at("count"))
		g.expression(s.callSpot().at("for_each"))
	}
}

func (g *graph) expression(at spot) {
	g.references(at.scope, g.expressionAt(at).references)
}

func (g *graph) references(s *scope, references []string) {
	for _, reference := range references {
		parts := addr.Split(addr.WithoutKeys(reference))
		if key := addr.Join(s.address, reference); len(parts) > 1 && !g.seen[key] {
			g.seen[key] = true
			g.reference(s, parts)
		}
	}
}

func (g *graph) reference(s *scope, parts []string) {
	switch parts[0] {
	case "var":
		if s.parent != nil {
			g.expression(s.callSpot().at(parts[1]))
		}
	case "local":
		at := spot{scope: s, block: "local." + parts[1]}
		g.exact = g.exact && g.tree.Declares(at.source())
		g.expression(at)
	case "module":
		for _, child := range g.called(s, parts[1], "") {
			g.module(child, parts[2:])
		}
	case "data":
		g.resources(s.instances[addr.Join(parts[:min(3, len(parts))]...)])
	default:
		g.resources(s.instances[addr.Join(parts[:2]...)])
	}
}

func (g *graph) module(s *scope, path []string) {
	outputs := path[:min(1, len(path))]
	if len(path) == 0 {
		outputs = slices.Sorted(maps.Keys(s.config.Outputs))
		g.resources(s.within())
	}
	for _, name := range outputs {
		g.expression(s.outputSpot(name))
		if output := s.config.Outputs[name]; output != nil {
			g.references(s, output.DependsOn)
		}
	}
}

func (g *graph) resources(resources []*planparse.Resource) {
	for _, resource := range resources {
		if key := "=" + resource.Address; !g.seen[key] {
			g.seen[key] = true
			g.found = append(g.found, resource)
			g.requirements(resource)
		}
	}
}
