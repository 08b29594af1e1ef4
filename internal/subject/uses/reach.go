package uses

import (
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/cluster"
)

// ClusterOf returns a cluster that a resource lives in or serves, before the apply or after it, or nil.
func (g *Graph) ClusterOf(resource eks.Resource) *cluster.Joined {
	for _, n := range g.byAddress[location{resource.Plan, resource.Address}] {
		if c := g.concerned[n].cluster; c != nil {
			return c
		}
	}
	return nil
}

// IsMeantForEKS reports whether a resource serves something that is plainly made for a cluster, in sight or not.
func (g *Graph) IsMeantForEKS(resource eks.Resource) bool {
	return slices.ContainsFunc(g.byAddress[location{resource.Plan, resource.Address}], func(n *node) bool {
		_, isReached := g.meant[n]
		return isReached
	})
}

// reach gives the way to each node that a walk has come to. Of several clusters, the nearest is kept, so the cost does
// not grow with the number that share a network.
type reach map[*node]way

type way struct {
	cluster *cluster.Joined
	// from is nil where the walk began.
	from *node
}

// reachFrom walks outward from all the clusters at once.
func (g *Graph) reachFrom(clusters *cluster.Index, on sides) reach {
	w := walk{Graph: g, on: on, found: reach{}}
	for _, n := range g.nodes {
		for _, side := range on(n) {
			if side.In == (fact.ClusterRef{}) {
				continue
			}
			if c := clusters.Find(side.In, n.Resource); c != nil {
				w.visit(n, way{cluster: c})
			}
		}
	}
	return w.finish()
}

// reachFromSigns takes a sign on a part, such as the policy of an attachment, for one on the whole.
func (g *Graph) reachFromSigns() reach {
	w := walk{Graph: g, on: eitherSide, found: reach{}}
	for _, n := range g.nodes {
		if !slices.ContainsFunc(eitherSide(n), func(side *Node) bool { return side.ShowsEKS }) {
			continue
		}
		w.visit(n, way{})
		for _, whole := range n.linked(eitherSide, PartOf) {
			w.visitAll(whole, way{from: n})
		}
	}
	return w.finish()
}

// walk is a search by breadth: along what each node uses, and from each object to its parts.
type walk struct {
	*Graph
	on       sides
	found    reach
	queue    []*node
	isWalked map[Object]bool
}

func (w *walk) visit(n *node, by way) {
	if _, isFound := w.found[n]; !isFound {
		w.found[n], w.queue = by, append(w.queue, n)
	}
}

func (w *walk) visitAll(o Object, by way) {
	if w.isWalked[o] {
		return
	}
	if w.isWalked == nil {
		w.isWalked = map[Object]bool{}
	}
	w.isWalked[o] = true
	for _, n := range slices.Concat(w.find(w.being, o), w.find(w.parts, o)) {
		if len(w.on(n)) == 0 {
			continue
		}
		// The indexes cover both sides, which differ only for a change.
		if n.Before == n.After ||
			slices.ContainsFunc(slices.Concat(n.identities(w.on), n.linked(w.on, PartOf)), o.Fits) {
			w.visit(n, by)
		}
	}
}

func (w *walk) finish() reach {
	for ; len(w.queue) > 0; w.queue = w.queue[1:] {
		n := w.queue[0]
		for _, o := range slices.Concat(n.linked(w.on, Uses, Needs), n.identities(w.on)) {
			w.visitAll(o, way{w.found[n].cluster, n})
		}
	}
	return w.found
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

func (n *node) identities(on sides) (objects []Object) {
	for _, side := range on(n) {
		objects = append(objects, side.Is...)
	}
	return objects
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
