package resolve

import (
	"maps"
	"slices"

	"github.com/eksgate/eksgate/internal/tf/addr"
)

// graph holds what each block waits for. Terraform orders blocks, whatever their instances read, so keys play no part.
type graph map[string]*needs

// needs is all that something waits for, however indirectly.
type needs struct {
	// blocks holds resource blocks by their address without keys.
	blocks map[string]bool
	// hidden is true when a local that could not be read may add to them.
	hidden bool
}

type search struct {
	*Resolver
	needs
	seen map[string]bool
}

func (r *Resolver) newSearch() *search {
	return &search{Resolver: r, needs: needs{blocks: map[string]bool{}}, seen: map[string]bool{}}
}

func (r *Resolver) needsOf(module, block string) *needs {
	s := r.scope(addr.WithoutKeys(module))
	address := addr.Join(s.address, block)
	if r.graph[address] == nil {
		search := r.newSearch()
		search.requirements(s, block)
		r.graph[address] = &search.needs
	}
	return r.graph[address]
}

func (g *search) requirements(s *scope, block string) {
	g.expression(s.blockSpot(block))
	g.dependsOn(s, block)
	if config := s.declared(block); config != nil {
		if provider := g.plan.Config.ProviderConfigs[config.ProviderConfigKey]; provider != nil {
			g.expression(g.providerSpot(provider, nil))
		}
		for _, provisioner := range config.Provisioners {
			if provisioner != nil {
				g.expression(spot{scope: s, planned: provisioner.Expressions})
			}
		}
	}
	for ; s.parent != nil; s = s.parent {
		g.expression(s.callSpot().at("count"))
		g.expression(s.callSpot().at("for_each"))
	}
}

// dependsOn follows the depends_on of a block, and of the modules around it.
func (g *search) dependsOn(s *scope, block string) {
	if config := s.declared(block); config != nil {
		g.references(spot{scope: s}, config.DependsOn)
	}
	for ; s.parent != nil; s = s.parent {
		g.references(spot{scope: s.parent}, s.call.DependsOn)
	}
}

func (g *search) expression(at spot) {
	g.hidden = g.hidden || g.isHidden(at)
	g.references(at, g.expressionAt(at).references)
}

func (g *search) references(from spot, references []string) {
	for _, text := range references {
		ref := addr.ParseReference(addr.WithoutKeys(text))
		if ref.Path = ref.Path[:min(1, len(ref.Path))]; ref.Kind != addr.Module {
			ref.Path = nil
		}
		if visit := addr.Join(from.scope.address, ref.Block, addr.Join(ref.Path...)); !g.seen[visit] && ref.Kind != addr.Each {
			g.seen[visit] = true
			g.reference(from, ref)
		}
	}
}

func (g *search) reference(from spot, ref addr.Reference) {
	switch ref.Kind {
	case addr.Resource:
		g.blocks[addr.Join(from.scope.address, ref.Block)] = true
		g.requirements(from.scope, ref.Block)
		return
	case addr.Module:
		g.module(g.scope(addr.Join(from.scope.address, ref.Block)), ref.Path)
		return
	}
	for _, to := range g.leadsTo(from, ref) {
		g.expression(to)
	}
}

// module waits for one output, or else for the whole module.
func (g *search) module(s *scope, outputs []string) {
	if len(outputs) == 0 {
		outputs = slices.Sorted(maps.Keys(s.config.Outputs))
		for _, resource := range s.config.Resources {
			if resource != nil {
				g.references(spot{scope: s}, []string{resource.Address})
			}
		}
		for name := range s.config.ModuleCalls {
			g.references(spot{scope: s}, []string{"module." + name})
		}
	}
	for _, name := range outputs {
		g.expression(s.outputSpot(name))
		if output := s.config.Outputs[name]; output != nil {
			g.references(spot{scope: s}, output.DependsOn)
		}
	}
}
