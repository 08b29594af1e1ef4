package uses

import (
	"cmp"
	"maps"
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/tf/op"
)

// Lost lists what the apply takes away while something of the cluster still needs it.
func (g *Graph) Lost(c *cluster.Joined) []eks.LostDependency { return g.lost[c] }

func (g *Graph) findLost(order fact.Timelines) {
	g.lost = map[*cluster.Joined][]eks.LostDependency{}
	for _, n := range g.nodes {
		isDisabled := n.Action == op.Update && n.Before != nil && n.After != nil && n.After.IsDisabled &&
			!n.Before.IsDisabled
		if n.Before == nil || !n.Action.Removes() && !isDisabled {
			continue
		}
		byCluster := g.usersLeft(n, order)
		for _, c := range slices.Collect(maps.Keys(byCluster)) {
			g.lost[c] = append(g.lost[c], eks.LostDependency{
				Kind: string(n.Before.Is[0].Kind), Name: n.Before.Name, Resource: n.Resource, Users: byCluster[c],
			})
		}
	}
}

// usersLeft finds what needs an object at the moment that it goes. Only an exact identity will do for that.
func (g *Graph) usersLeft(gone *node, order fact.Timelines) map[*cluster.Joined][]eks.DependencyUser {
	byCluster, isListed := map[*cluster.Joined][]eks.DependencyUser{}, map[any]bool{}
	for _, o := range gone.Before.Is {
		h := g.History(o)
		isBack := gone.Action.Removes() && h.After() != nil
		for _, user := range managedFirst(g.users[o]) {
			c := g.remaining[user].cluster
			if c == nil || c.History.Removal() != nil || isListed[user.identity()] {
				continue
			}
			had, keeps := needOf(user.Before, o), needOf(user.After, o)
			described := user.describe(cmp.Or(keeps, had))
			switch {
			case keeps != "" && (!isBack || had != "" && !user.Action.Adds()):
				described.Stays, described.NameIsReused = true, isBack
			case had != "" && user.Action == op.Update && order.Handover(user.Resource, gone.Resource) == eks.Later:
			default:
				continue
			}
			described.Through = g.wayTo(user)
			byCluster[c], isListed[user.identity()] = append(byCluster[c], described), true
		}
	}
	return byCluster
}

// managedFirst lets the resource of an object speak for it, rather than a data source or a live read of it.
func managedFirst(nodes []*node) []*node {
	isLookup := func(n *node) int { return int(fact.AnswerOf(fact.IsLookup(n.Resource))) }
	return slices.SortedStableFunc(slices.Values(nodes), func(a, b *node) int { return isLookup(a) - isLookup(b) })
}

func (n *node) identity() any {
	if len(n.After.Is) > 0 {
		return n.After.Is[0]
	}
	return n
}

// needOf returns the attribute by which a node needs an object, or "".
func needOf(side *Node, o Object) string {
	for _, link := range fact.ValueOr(side).Links {
		if link.Relation == Needs && link.To == o {
			return link.Attribute
		}
	}
	return ""
}

func (n *node) describe(attribute string) eks.DependencyUser {
	described := eks.DependencyUser{Resource: n.Resource, Name: n.After.Name, Attribute: attribute}
	if len(n.After.Is) > 0 {
		described.Kind = string(n.After.Is[0].Kind)
	}
	if fact.IsLookup(n.Resource) {
		described.Resource = n.Unaddressed()
	}
	return described
}

// wayTo lists what leads from a cluster to a node, starting at the node.
func (g *Graph) wayTo(n *node) (through []eks.Resource) {
	for from := g.remaining[n].from; from != nil; from = g.remaining[from].from {
		if from.Mode == eks.ManagedResource {
			through = append(through, from.Resource)
		}
	}
	return through
}

// KeyOf describes the key that encrypts a cluster's secrets, if a resource in sight manages it.
func (g *Graph) KeyOf(c *cluster.Joined) []eks.Dependency {
	arn := c.Core.Before.KMSKey
	o, _ := Named(arn, Key, reading.Place{})
	h := g.History(o)
	if h.Find(func(change fact.Change[Node]) bool { return !fact.IsLookup(change.Resource) }) == nil {
		return nil
	}
	h.Changes = slices.DeleteFunc(h.Changes, func(change fact.Change[Node]) bool {
		return fact.IsLookup(change.Resource)
	})
	return []eks.Dependency{cluster.Dependency("kms-key", arn, h, func(key Node, _ bool) eks.DependencyState {
		if key.IsDisabled {
			return eks.DependencyState{Status: "DISABLED"}
		}
		return eks.DependencyState{Status: "ENABLED"}
	})}
}
