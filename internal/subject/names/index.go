package names

import (
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/timeline"
)

// claim is one resource's hold on a name: one that it has today, or one that its create asks for.
type claim struct {
	*Name
	by *eks.Resource
	in *cluster.Joined
	// isNew is true for a create. Otherwise, isLeaving says whether the apply gives the name up.
	isNew, isLeaving bool
	// order is its position among the creates.
	order int
}

// release is the operation that frees the name. An update does so by dropping a block, or by renaming in place.
func (c *claim) release() timeline.Operation {
	if c.by.Action == op.Update {
		return timeline.Making(c.by.Address)
	}
	return timeline.Destroying(c.by.Address)
}

// key is equal for all the claims that may be to one name.
type key struct {
	kind, within, name string
	in                 *cluster.Joined
}

func (c *claim) key() key {
	switch c.scope {
	case inAccount:
		return key{kind: c.kind, name: strings.ToLower(c.name)}
	case inCluster:
		return key{c.kind, c.within, c.name, c.in}
	}
	return key{kind: c.kind, within: c.within, name: c.name}
}

// shelf narrows a key to an account or a plan, since a fleet has the same names in every account.
type shelf struct {
	key
	account, plan string
}

func (c *claim) shelves() []shelf {
	if c.scope == inCluster || c.scope == byID {
		return []shelf{{key: c.key()}}
	}
	shelves := []shelf{{key: c.key(), plan: c.by.Plan}}
	if c.account != "" {
		shelves = append(shelves, shelf{key: c.key(), account: c.account})
	}
	return shelves
}

// index holds the claims of a run.
type index struct {
	creates []*claim
	shelves map[shelf][]*claim
}

func newIndex(run fact.Run, clusters *cluster.Index) *index {
	x, changes := &index{shelves: map[shelf][]*claim{}}, fact.Everywhere[held](run)
	isSent := func(c fact.Change[held]) bool { return c.Action.Adds() || c.Action == op.Update }
	if !slices.ContainsFunc(changes, isSent) {
		return x
	}
	for _, inv := range run {
		if inv.Origin == eks.FromLive {
			changes = append(changes, seenIn(inv)...)
		}
	}
	for i := range changes {
		change := &changes[i]
		before, after := claimsOf(change, change.Before, clusters), claimsOf(change, change.After, clusters)
		had, has := keysOf(before), keysOf(after)
		for _, c := range before {
			c.isLeaving = !c.byEKS && (change.Action.Removes() || !has[c.key()])
			// A cluster that is rebuilt frees every name in it.
			if c.scope != inCluster || c.in.History.Removal() == nil {
				x.add(c)
			}
		}
		for _, c := range after {
			if c.isNew = change.Action.Adds() || !had[c.key()]; c.isNew {
				x.add(c)
			}
		}
	}
	return x
}

// claimsOf leaves out what lives in no EKS cluster, though it needs one.
func claimsOf(change *fact.Change[held], side *held, clusters *cluster.Index) (claims []*claim) {
	for i := range fact.ValueOr(side) {
		c := &claim{Name: &(*side)[i], by: &change.Resource}
		if c.scope == inCluster || c.byEKS {
			if c.in = clusters.Find(c.cluster, change.Resource); c.in == nil {
				continue
			}
		}
		claims = append(claims, c)
	}
	return claims
}

func keysOf(claims []*claim) map[key]bool {
	found := map[key]bool{}
	for _, c := range claims {
		found[c.key()] = true
	}
	return found
}

func (x *index) add(c *claim) {
	if c.isNew && !c.byEKS && !c.takesOver {
		c.order, x.creates = len(x.creates), append(x.creates, c)
	}
	for _, at := range c.shelves() {
		x.shelves[at] = append(x.shelves[at], c)
	}
}

// rival returns the first other claim to the name of a create that passes, or nil.
func (x *index) rival(create *claim, test func(*claim) bool) *claim {
	for _, at := range create.shelves() {
		for _, other := range x.shelves[at] {
			if other != create && test(other) && sharePlace(create, other) {
				return other
			}
		}
	}
	return nil
}

// sharePlace reports whether two claims of one key are known to be in one account, region or cluster. Where the plans
// do not say which that is, they have to go through one provider. A plan names none for a block that is gone.
func sharePlace(a, b *claim) bool {
	samePlan := a.by.Plan == b.by.Plan
	sameProvider := samePlan && (a.provider == b.provider || a.provider == "" || b.provider == "")
	same := func(x, y string) bool { return x == y && x != "" || sameProvider && (x == "" || y == "") }
	switch a.scope {
	case inAccount:
		return same(a.account, b.account)
	case inRegion:
		return same(a.account, b.account) && same(a.region, b.region)
	case inCluster:
		// Two Kubernetes providers of one plan are there to reach two clusters, whichever they seem to.
		return sameProvider || !a.cluster.Presumed && !b.cluster.Presumed && (!samePlan || a.resourceType != "")
	}
	return true
}
