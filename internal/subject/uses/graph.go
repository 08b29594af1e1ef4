package uses

import (
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/tf/op"
)

// Graph holds the nodes of every inventory, joined by the objects that they are and that they name.
type Graph struct {
	nodes     []*node
	byAddress map[location][]*node
	// being, users and parts list the nodes that are an object, that use or need it, and that are part of it.
	being, users, parts map[Object][]*node
	// spellings lists, for a name alone, the objects that have it. Those that lack their place are listed apart.
	spellings, placeless map[Object][]Object

	// concerned covers both sides of the apply, and remaining only what is left after it.
	concerned, remaining reach
	lost                 map[*cluster.Joined][]eks.LostDependency
}

type location struct{ plan, address string }

type node struct{ *fact.Change[Node] }

// reach gives the way from a cluster to each node that one leads to. Of several clusters, the nearest is kept, so the
// cost does not grow with the number that share a network.
type reach map[*node]way

type way struct {
	cluster *cluster.Joined
	// from is nil for what lives in the cluster.
	from *node
}

// Join builds the graph of a run.
func Join(run fact.Run, clusters *cluster.Index) *Graph {
	g := newGraph(run)
	g.concerned, g.remaining = g.reachFrom(clusters, eitherSide), g.reachFrom(clusters, afterSide)
	g.findLost(run.Timelines())
	return g
}

func newGraph(run fact.Run) *Graph {
	g := &Graph{
		byAddress: map[location][]*node{}, being: map[Object][]*node{}, users: map[Object][]*node{},
		parts: map[Object][]*node{}, spellings: map[Object][]Object{}, placeless: map[Object][]Object{},
	}
	changes := fact.Everywhere[Node](run)
	isChanged := map[Object]bool{}
	for _, change := range changes {
		if change.Before != nil && len(change.Before.Is) > 0 && change.Action != op.None {
			isChanged[change.Before.Is[0]] = true
		}
	}
	for i, change := range changes {
		// A data source, a state or the account still shows the links that a plan is about to change.
		if change.Action != op.None || len(change.Before.Is) == 0 || !isChanged[change.Before.Is[0]] {
			g.add(&node{&changes[i]})
		}
	}
	return g
}

func (g *Graph) add(n *node) {
	g.nodes = append(g.nodes, n)
	if n.Action != op.None || n.Mode == eks.ManagedResource {
		at := location{n.Plan, n.Address}
		g.byAddress[at] = append(g.byAddress[at], n)
	}
	for _, side := range eitherSide(n) {
		for _, o := range side.Is {
			g.file(g.being, o, n)
		}
		for _, link := range side.Links {
			if link.Relation == PartOf {
				g.file(g.parts, link.To, n)
			} else {
				g.file(g.users, link.To, n)
			}
		}
	}
}

func (g *Graph) file(index map[Object][]*node, o Object, n *node) {
	if isFirst := g.being[o] == nil && g.users[o] == nil && g.parts[o] == nil; isFirst {
		g.spellings[o.anywhere()] = append(g.spellings[o.anywhere()], o)
		if !o.isPlaced() {
			g.placeless[o.anywhere()] = append(g.placeless[o.anywhere()], o)
		}
	}
	if filed := index[o]; len(filed) == 0 || filed[len(filed)-1] != n {
		index[o] = append(filed, n)
	}
}

func (o Object) isPlaced() bool { return o.Account != "" && (o.Region != "" || o.Kind.IsIAM()) }

// find returns the nodes of an index under whatever the object may be.
func (g *Graph) find(index map[Object][]*node, o Object) []*node {
	candidates := g.spellings[o.anywhere()]
	if o.isPlaced() {
		candidates = append([]Object{o}, g.placeless[o.anywhere()]...)
	}
	var found []*node
	for _, candidate := range candidates {
		if candidate.Fits(o) {
			found = append(found, index[candidate]...)
		}
	}
	return found
}

// sides picks the sides of a node that a walk takes into account.
type sides func(*node) []*Node

func eitherSide(n *node) []*Node {
	return slices.DeleteFunc(slices.Compact([]*Node{n.Before, n.After}), func(side *Node) bool { return side == nil })
}

func afterSide(n *node) []*Node {
	if n.After == nil {
		return nil
	}
	return []*Node{n.After}
}

func (n *node) linked(on sides, relations ...Relation) (objects []Object) {
	for _, side := range on(n) {
		for _, link := range side.Links {
			if slices.Contains(relations, link.Relation) {
				objects = append(objects, link.To)
			}
		}
	}
	return objects
}

// reachFrom walks outward from all the clusters at once.
func (g *Graph) reachFrom(clusters *cluster.Index, on sides) reach {
	found, isWalked := reach{}, map[Object]bool{}
	var queue []*node
	visit := func(n *node, by way) {
		if _, isFound := found[n]; !isFound && by.cluster != nil && len(on(n)) > 0 {
			found[n], queue = by, append(queue, n)
		}
	}
	for _, n := range g.nodes {
		for _, side := range on(n) {
			if side.In != (fact.ClusterRef{}) {
				visit(n, way{cluster: clusters.Find(side.In, n.Resource)})
			}
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		objects := n.linked(on, Uses, Needs)
		for _, side := range on(n) {
			objects = append(objects, side.Is...)
		}
		for _, o := range objects {
			if isWalked[o] {
				continue
			}
			isWalked[o] = true
			for _, next := range slices.Concat(g.find(g.being, o), g.find(g.parts, o)) {
				if next.isOrJoins(o, on) {
					visit(next, way{found[n].cluster, n})
				}
			}
		}
	}
	return found
}

func (n *node) isOrJoins(o Object, on sides) bool {
	is := func(side *Node) bool { return slices.ContainsFunc(side.Is, o.Fits) }
	return slices.ContainsFunc(on(n), is) || slices.ContainsFunc(n.linked(on, PartOf), o.Fits)
}

// ClusterOf returns a cluster that a resource lives in or serves, before the apply or after it, or nil.
func (g *Graph) ClusterOf(resource eks.Resource) *cluster.Joined {
	for _, n := range g.byAddress[location{resource.Plan, resource.Address}] {
		if c := g.concerned[n].cluster; c != nil {
			return c
		}
	}
	return nil
}

// History returns all that is said about an object, or nil.
func (g *Graph) History(o Object) *fact.History[Node] {
	var h *fact.History[Node]
	for _, n := range g.being[o] {
		is := func(side *Node) bool { return slices.Contains(side.Is, o) }
		fact.Split(*n.Change, is, func(isIt bool, half fact.Change[Node]) {
			if isIt {
				h = &fact.History[Node]{Changes: append(fact.ValueOr(h).Changes, half)}
			}
		})
	}
	return h
}
