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

	// concerned covers both sides of the apply, and remaining only what is left after it. meant leads on from whatever
	// is plainly made for some cluster.
	concerned, remaining, meant reach
	lost                        map[*cluster.Joined][]eks.LostDependency
}

type location struct{ plan, address string }

type node struct{ *fact.Change[Node] }

// Join builds the graph of a run.
func Join(run fact.Run, clusters *cluster.Index) *Graph {
	g := newGraph(run)
	g.concerned, g.remaining = g.reachFrom(clusters, eitherSide), g.reachFrom(clusters, afterSide)
	g.meant = g.reachFromSigns()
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
