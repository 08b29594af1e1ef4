package resolve

import (
	"maps"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/eksgate/eksgate/internal/tf/addr"
	"github.com/eksgate/eksgate/internal/tf/timeline"
)

// graph holds what each part of the configuration needs. Its scopes have no keys: a module's instances share them.
type graph struct {
	*Resolver
	needs     map[part]*timeline.Need
	providers map[*tfjson.ProviderConfig]*timeline.Need
	awaited   map[*timeline.Need]timeline.Awaited
	// keyless gives the scope of each module instance.
	keyless map[string]*scope
}

// part names a part of the configuration. Its member is a module's output, or a resource's key.
type part struct {
	scope         *scope
	block, member string
}

func newGraph(r *Resolver) *graph {
	return &graph{
		Resolver: r, needs: map[part]*timeline.Need{}, providers: map[*tfjson.ProviderConfig]*timeline.Need{},
		awaited: map[*timeline.Need]timeline.Awaited{}, keyless: map[string]*scope{},
	}
}

func (g *graph) scopeOf(module string) *scope {
	if g.keyless[module] == nil {
		g.keyless[module] = g.scope(addr.WithoutKeys(module))
	}
	return g.keyless[module]
}

// need returns a part, and fills it in the first time. It is listed before that, in case it needs itself.
func (g *graph) need(p part, fill func(*timeline.Need)) *timeline.Need {
	if g.needs[p] == nil {
		g.needs[p] = &timeline.Need{}
		fill(g.needs[p])
	}
	return g.needs[p]
}

func (g *graph) block(s *scope, block string) *timeline.Need {
	return g.need(part{scope: s, block: block}, func(n *timeline.Need) {
		n.Block = addr.Join(s.address, block)
		g.addExpression(n, s.blockSpot(block))
		if config := s.declared(block); config != nil {
			g.addReferences(n, spot{scope: s}, config.DependsOn)
			if provider := g.plan.Config.ProviderConfigs[config.ProviderConfigKey]; provider != nil {
				n.Needs = append(n.Needs, g.provider(provider))
			}
			for _, provisioner := range config.Provisioners {
				if provisioner != nil {
					g.addExpression(n, spot{scope: s, planned: provisioner.Expressions})
				}
			}
		}
		n.Needs = append(n.Needs, g.opening(s))
	})
}

// opening is what everything in a module waits for: the count, for_each and depends_on of the calls around it.
func (g *graph) opening(s *scope) *timeline.Need {
	return g.need(part{scope: s}, func(n *timeline.Need) {
		if s.parent == nil {
			return
		}
		g.addExpression(n, s.callSpot().at("count"))
		g.addExpression(n, s.callSpot().at("for_each"))
		g.addReferences(n, spot{scope: s.parent}, s.call.DependsOn)
		n.Needs = append(n.Needs, g.opening(s.parent))
	})
}

func (g *graph) provider(provider *tfjson.ProviderConfig) *timeline.Need {
	if g.providers[provider] == nil {
		g.providers[provider] = &timeline.Need{}
		g.addExpression(g.providers[provider], g.providerSpot(provider, nil))
	}
	return g.providers[provider]
}

func (g *graph) addExpression(n *timeline.Need, at spot) {
	if g.isHidden(at) {
		n.Hidden = true
	}
	g.addReferences(n, at, g.expressionAt(at).references)
}

func (g *graph) addReferences(n *timeline.Need, from spot, references []string) {
	for _, text := range references {
		if need := g.referent(from.scope, text); need != nil {
			n.Needs = append(n.Needs, need)
		}
	}
}

// referent returns the part that a reference leads to, if any does.
func (g *graph) referent(s *scope, text string) *timeline.Need {
	ref := addr.ParseReference(text)
	switch ref.Kind {
	case addr.Resource:
		return g.instance(s, ref.Block, ref.Key)
	case addr.Module:
		return g.module(s, ref.Block, addr.ParseReference(addr.WithoutKeys(text)).Path)
	case addr.Variable, addr.Local:
		ref.Path = nil
		return g.need(part{scope: s, block: ref.Block}, func(n *timeline.Need) {
			for _, to := range g.leadsTo(spot{scope: s}, ref) {
				g.addExpression(n, to)
			}
		})
	}
	return nil
}

func (g *graph) instance(s *scope, block, key string) *timeline.Need {
	whole := g.block(s, block)
	return g.need(part{s, block, key}, func(n *timeline.Need) {
		n.Block, n.Key, n.Needs = whole.Block, key, []*timeline.Need{whole}
	})
}

// module is one output, or else the whole module.
func (g *graph) module(caller *scope, call string, path []string) *timeline.Need {
	s := g.scope(addr.Join(caller.address, call))
	if len(path) > 0 {
		return g.need(part{caller, call, path[0]}, func(n *timeline.Need) {
			g.addExpression(n, s.outputSpot(path[0]))
			if output := s.config.Outputs[path[0]]; output != nil {
				g.addReferences(n, spot{scope: s}, output.DependsOn)
			}
		})
	}
	return g.need(part{scope: caller, block: call}, func(n *timeline.Need) {
		for _, resource := range s.config.Resources {
			if resource != nil {
				n.Needs = append(n.Needs, g.block(s, resource.Address))
			}
		}
		for _, name := range slices.Sorted(maps.Keys(s.config.ModuleCalls)) {
			n.Needs = append(n.Needs, g.module(s, "module."+name, nil))
		}
		for _, name := range slices.Sorted(maps.Keys(s.config.Outputs)) {
			n.Needs = append(n.Needs, g.module(caller, call, []string{name}))
		}
	})
}
