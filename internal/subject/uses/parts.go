package uses

import (
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
)

// WithParts lists the resources that are an object today, or a part of it, such as a role and its policies.
func (g *Graph) WithParts(o Object) []eks.Resource { return resourcesOf(g.withParts(o)) }

func (g *Graph) withParts(o Object) []*node {
	return slices.DeleteFunc(slices.Concat(g.find(g.being, o), g.find(g.parts, o)), func(n *node) bool {
		return n.Before == nil
	})
}

// WayOut lists what leads from some subnets to the internet today: associations, routes and gateways.
func (g *Graph) WayOut(subnets []string) []eks.Resource {
	var way []*node
	isWalked := map[string]bool{}
	for queue := slices.Clone(subnets); len(queue) > 0; queue = queue[1:] {
		if isWalked[queue[0]] {
			continue
		}
		isWalked[queue[0]] = true
		for _, association := range g.withParts(Object{Kind: Subnet, ID: queue[0]}) {
			for _, table := range association.namedToday(RouteTable) {
				for _, route := range g.withParts(table) {
					for _, gateway := range route.namedToday(NATGateway, idPrefixes["igw"]) {
						way = append(way, association, route)
						for _, n := range g.withParts(gateway) {
							way = append(way, n)
							for _, public := range n.namedToday(Subnet) {
								queue = append(queue, public.ID)
							}
						}
					}
				}
			}
		}
	}
	return resourcesOf(way)
}

func (n *node) namedToday(kinds ...Kind) (objects []Object) {
	for _, link := range n.Before.Links {
		if link.Relation == Uses && slices.Contains(kinds, link.To.Kind) {
			objects = append(objects, link.To)
		}
	}
	return objects
}

func resourcesOf(nodes []*node) (resources []eks.Resource) {
	isListed := map[*node]bool{}
	for _, n := range nodes {
		if !isListed[n] && !fact.IsLookup(n.Resource) {
			resources, isListed[n] = append(resources, n.Resource), true
		}
	}
	return resources
}
