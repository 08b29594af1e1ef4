package cluster

import (
	"cmp"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/reading"
)

// Joined gathers the facts about one cluster from every inventory.
type Joined struct {
	ref       fact.ClusterRef
	Partition string
	History   fact.History[State]
	successor string
	// Home is the inventory that manages it, if any does.
	Home *fact.Inventory
	// knownTo holds the plans and states that describe it or first named it. isLive is true if the account does.
	knownTo map[string]bool
	isLive  bool
	// isGuessed is true when a state's provider is taken to reach it, with no evidence.
	isGuessed bool
	// MayBe lists, for a cluster that nothing names, the clusters of its plan, any of which it may be.
	MayBe []*Joined
	// Core is the cluster as the model has it.
	Core eks.Core
}

// ID is unique within the run: the ARN, with "*" for what no plan reveals.
func (c *Joined) ID() string {
	return "arn:" + c.Partition + ":eks:" + cmp.Or(c.ref.Region, "*") + ":" + cmp.Or(c.ref.Account, "*") + ":cluster/" +
		c.ref.Name
}

// Index finds clusters by account, region and name, any of which a reference may lack.
type Index struct {
	all    []*Joined
	byName map[string][]*Joined
	// byAccount is keyed by name and account, since a fleet has a "prod" in every account.
	byAccount  map[[2]string][]*Joined
	byEndpoint map[string][]*Joined
	byPlan     map[string][]*Joined
	// byProvider holds the clusters of the providers that their own state does not place.
	byProvider map[providerIn]*Joined
	// described is how many clusters some inventory describes, as opposed to merely naming.
	described int
}

// NewIndex finds every cluster that the run describes or names. Nothing changes it afterwards.
func NewIndex(run fact.Run) *Index {
	index := &Index{byName: map[string][]*Joined{}, byAccount: map[[2]string][]*Joined{},
		byEndpoint: map[string][]*Joined{}, byPlan: map[string][]*Joined{}}
	for _, inv := range run {
		for _, change := range fact.Objects[State](inv) {
			fact.Split(change, func(state *State) *Joined { return index.place(state, change.Resource) },
				func(c *Joined, half fact.Change[State]) { index.record(c, half, change, inv) })
		}
		// What comes after the plans must not unsettle which cluster is their only one.
		if inv.Origin == eks.FromPlan || index.described == 0 {
			index.described = len(index.all)
		}
	}
	index.placeProviders(run)
	// A cluster that comes into sight can make an earlier mention ambiguous, which then needs one of its own.
	for mentions, count := run.Mentions(), -1; count != len(index.all); {
		count = len(index.all)
		for _, mention := range mentions {
			index.bringIntoSight(mention.ClusterRef, *mention.From)
		}
	}
	for _, c := range index.all {
		c.Core = c.describe()
	}
	return index
}

// place returns the cluster that a description belongs to. Two resources of one plan that both
// create a cluster of one name are two clusters, unless the plan shows that they share a place.
func (index *Index) place(state *State, from eks.Resource) *Joined {
	for _, c := range index.candidates(state.Ref.Name, state.Ref.Account) {
		isNew := state.Endpoint == "" && c.History.Before() == nil && c.History.Addition() != nil
		accountIsOpen := state.Ref.Account == "" || c.ref.Account == ""
		if isNew && accountIsOpen {
			continue
		}
		if mayMean(state.Ref, from, c) {
			return c
		}
	}
	return index.add(state.Ref, state.Partition, from)
}

// mayMean reports whether a reference can be to a cluster of its name. Names such as "prod" recur from one
// account to the next, so between plans the account has to be known. A live read looks up what the plans name.
func mayMean(ref fact.ClusterRef, from eks.Resource, c *Joined) bool {
	sameAccount := ref.Account != "" && ref.Account == c.ref.Account
	isTied := sameAccount || from.Origin == eks.FromLive || c.knownTo[from.Plan] || c.isLive
	return fits(c.ref, ref) && isTied
}

func (index *Index) record(c *Joined, half, whole fact.Change[State], inv *fact.Inventory) {
	if fact.IsLookup(half.Resource) {
		half.Resource = half.Unaddressed()
	} else if c.Home == nil {
		c.Home = inv
	}
	c.History.Changes, c.knownTo[half.Plan] = append(c.History.Changes, half), true
	c.isLive = c.isLive || fact.IsLive(half)
	if half.After == nil && whole.After != nil {
		c.successor = whole.After.Ref.Name
	}
	if half.Before != nil && half.Before.Endpoint != "" {
		fact.AddOnce(index.byEndpoint, strings.ToLower(half.Before.Endpoint), c)
	}
	if !slices.Contains(index.byPlan[half.Plan], c) {
		index.byPlan[half.Plan] = append(index.byPlan[half.Plan], c)
	}
}

func (index *Index) add(ref fact.ClusterRef, partition string, from eks.Resource) *Joined {
	c := &Joined{
		ref: ref, knownTo: map[string]bool{from.Plan: true},
		Partition: cmp.Or(partition, reading.PartitionOf(ref.Region)),
	}
	index.all, index.byName[ref.Name] = append(index.all, c), append(index.byName[ref.Name], c)
	key := [2]string{ref.Name, ref.Account}
	index.byAccount[key] = append(index.byAccount[key], c)
	return c
}

// candidates lists the clusters of a name, less those that are sure to be in another account.
func (index *Index) candidates(name, account string) []*Joined {
	if account == "" || len(index.byAccount[[2]string{name, ""}]) > 0 {
		return index.byName[name]
	}
	return index.byAccount[[2]string{name, account}]
}

func fits(a, b fact.ClusterRef) bool {
	agree := func(x, y string) bool { return x == "" || y == "" || x == y }
	return agree(a.Account, b.Account) && agree(a.Region, b.Region)
}

// Find returns the cluster that a resource refers to, or nil.
func (index *Index) Find(ref fact.ClusterRef, from eks.Resource) *Joined {
	isOwn := func(c *Joined) bool { return c.isIn(from.Plan) }
	if served := index.byEndpoint[strings.ToLower(ref.Endpoint)]; len(served) > 0 {
		return fact.Prefer(served, isOwn)[0]
	}
	if c := index.byProvider[providerIn{from.Plan, ref.Provider}]; c != nil && ref.Name+ref.Endpoint == "" {
		return c
	}
	if ref.Presumed && len(index.byPlan[from.Plan]) == 1 {
		return index.byPlan[from.Plan][0]
	}
	if ref.Presumed && index.described == 1 && index.all[0].isLive {
		return index.all[0]
	}
	found := slices.DeleteFunc(slices.Clone(index.candidates(nameOf(ref, from), ref.Account)), func(c *Joined) bool {
		return !mayMean(ref, from, c)
	})
	found = fact.Prefer(found, isOwn)
	if len(found) == 0 {
		return nil
	}
	if isAmbiguous := len(found) > 1 && !isOwn(found[0]); isAmbiguous && found[0].ref != ref {
		return index.standIn(ref)
	}
	return found[0]
}

// standIn returns the cluster made for a reference that fits several others equally well.
func (index *Index) standIn(ref fact.ClusterRef) *Joined {
	for _, c := range index.byName[ref.Name] {
		if c.ref.Account == ref.Account && c.ref.Region == ref.Region {
			return c
		}
	}
	return nil
}

// isIn tells clusters of one name apart: the one in the resource's own plan is meant.
func (c *Joined) isIn(plan string) bool {
	return slices.ContainsFunc(c.History.Changes, func(change fact.Change[State]) bool { return change.Plan == plan })
}

func (index *Index) bringIntoSight(ref fact.ClusterRef, from eks.Resource) {
	if index.Find(ref, from) != nil {
		return
	}
	isNamed := ref.Name != ""
	ref.Name = nameOf(ref, from)
	c := index.add(ref, "", from)
	if !isNamed {
		c.MayBe = index.byPlan[from.Plan]
	}
}

// nameOf names a cluster that nothing identifies after the way that it is reached.
func nameOf(ref fact.ClusterRef, from eks.Resource) string {
	if ref.Name != "" {
		return ref.Name
	}
	return "(unnamed, " + strings.TrimPrefix(ref.Provider+" in ", " ") + from.Plan + ")"
}

// All returns the clusters in the model's order.
func (index *Index) All() []*Joined {
	return slices.SortedStableFunc(slices.Values(index.all), func(a, b *Joined) int {
		return cmp.Or(strings.Compare(a.ref.Name, b.ref.Name), strings.Compare(a.ID(), b.ID()))
	})
}
