package uses

import (
	"cmp"
	"slices"

	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/tf/op"
)

// Touch is an object that is there today, and on which a change bears. Place is where that change is made.
type Touch struct {
	Object
	Place reading.Place
	// Plan and Address say which change that is.
	Plan, Address string
	// Name is the object as it is spelt, such as a policy's ARN. It is set where the change is to the object itself.
	Name string
	// HasVPC is true when something in sight says which VPC it lives in.
	HasVPC bool
}

// alteration is a change that does more than relabel something.
type alteration struct {
	address string
	place   reading.Place
}

func readTouches(rd *reading.Reader, resources []*planparse.Resource) {
	for _, r := range resources {
		isAltered := func(attribute string) bool { return !slices.Contains(labels, attribute) && r.Updates(attribute) }
		if r.Action.Adds() || r.Action.Removes() ||
			r.Action == op.Update && slices.ContainsFunc(r.After.Keys(), isAltered) {
			fact.Add(rd.Found, alteration{r.Address, rd.Latest(r).Place()})
		}
	}
}

var labels = []string{"tags", "tags_all", "description"}

// Touched lists the objects by which a cluster that is out of sight can be known to be concerned: those that the plans
// change or add a part to, and whatever in sight uses those, on up. Anything in a network touches its VPC too.
//
// Each change lists what it is or is part of. What lies further up is listed once, under the first that leads there.
func Touched(run fact.Run) []Touch {
	g := newGraph(run)
	var touches []Touch
	isListed, isWalked := map[Touch]bool{}, map[Touch]bool{}
	list := func(touch Touch) {
		if !isListed[touch] {
			touches, isListed[touch] = append(touches, touch), true
		}
	}
	for _, inv := range run {
		for _, change := range fact.All[alteration](inv) {
			for _, n := range g.byAddress[location{inv.Plan.Path, change.address}] {
				g.spread(n, func(o Object, by *node) bool {
					touch := Touch{Object: o, Place: change.place}
					isNews := !isWalked[touch]
					if !isNews && by != n || g.isYetToBeMade(o) {
						return false
					}
					isWalked[touch], touch.Plan, touch.Address = true, n.Plan, n.Address
					if by == n && n.Before != nil && len(n.Before.Is) > 0 && n.Before.Is[0] == o {
						touch.Name = n.Before.Name
					}
					vpc, hasVPC := g.vpcOf(o)
					touch.HasVPC = hasVPC
					list(touch)
					if hasVPC {
						list(Touch{Object: vpc, Place: touch.Place, Plan: touch.Plan, Address: touch.Address})
					}
					return isNews
				})
			}
		}
	}
	return touches
}

// isYetToBeMade also holds for an object whose name is known already.
func (g *Graph) isYetToBeMade(o Object) bool {
	nodes := g.find(g.being, o)
	isThere := func(n *node) bool { return n.Before != nil && slices.ContainsFunc(n.Before.Is, o.Fits) }
	return o.IsNew() || len(nodes) > 0 && !slices.ContainsFunc(nodes, isThere)
}

// spread offers what a node is and is part of, and goes on to the users of each object that is taken.
func (g *Graph) spread(from *node, take func(Object, *node) bool) {
	for queue := []*node{from}; len(queue) > 0; queue = queue[1:] {
		objects := slices.Concat(fact.ValueOr(queue[0].Before).Is, queue[0].linked(eitherSide, PartOf))
		for _, o := range objects {
			if take(o, queue[0]) {
				queue = append(queue, g.find(g.users, o)...)
			}
		}
	}
}

// vpcOf returns the VPC that an object lives in, if something in sight says so.
func (g *Graph) vpcOf(o Object) (Object, bool) {
	for _, n := range g.find(g.being, o) {
		for _, link := range cmp.Or(n.Before, n.After).Links {
			switch {
			case link.To.Kind == VPC:
				return link.To, true
			case link.To.Kind == Subnet && o.Kind != Subnet:
				return g.vpcOf(link.To)
			}
		}
	}
	return Object{}, false
}
