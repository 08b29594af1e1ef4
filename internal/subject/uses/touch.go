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
}

// alteration is a change that does more than relabel something.
type alteration struct {
	address string
	place   reading.Place
}

func readTouches(rd *reading.Reader, resources []*planparse.Resource) {
	for _, r := range resources {
		isAltered := func(attribute string) bool { return !slices.Contains(labels, attribute) && r.Updates(attribute) }
		if r.Action.Adds() || r.Action.Removes() || r.Action == op.Update && slices.ContainsFunc(r.After.Keys(), isAltered) {
			fact.Add(rd.Found, alteration{r.Address, rd.Latest(r).Place()})
		}
	}
}

var labels = []string{"tags", "tags_all", "description"}

// Touched lists the objects by which a cluster that is out of sight can be known to be concerned: those that the plans
// change or add a part to, and whatever in sight uses those, on up. Anything in a network touches its VPC too.
func Touched(run fact.Run) []Touch {
	g := newGraph(run)
	var touches []Touch
	isTouched := map[Touch]bool{}
	for _, inv := range run {
		for _, change := range fact.All[alteration](inv) {
			add := func(o Object) bool {
				touch := Touch{o, change.place}
				isNews := !o.IsNew() && !isTouched[touch]
				if isNews {
					touches, isTouched[touch] = append(touches, touch), true
				}
				return isNews
			}
			for _, n := range g.byAddress[location{inv.Plan.Path, change.address}] {
				g.spread(n, add)
			}
		}
	}
	for _, touch := range touches {
		if vpc, ok := g.vpcOf(touch.Object); ok && !isTouched[Touch{vpc, touch.Place}] {
			touches, isTouched[Touch{vpc, touch.Place}] = append(touches, Touch{vpc, touch.Place}), true
		}
	}
	return touches
}

// spread offers what a node is and is part of, and goes on to the users of each object that is taken.
func (g *Graph) spread(from *node, take func(Object) bool) {
	for queue := []*node{from}; len(queue) > 0; queue = queue[1:] {
		objects := slices.Concat(fact.ValueOr(queue[0].Before).Is, queue[0].linked(eitherSide, PartOf))
		for _, o := range objects {
			if take(o) {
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
