package model

import (
	"cmp"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/inventory"
)

// cluster gathers the facts about one cluster from every inventory.
type cluster struct {
	ref       inventory.ClusterRef
	partition string
	history   history[inventory.Cluster]
	successor string
	// home is the inventory that manages it, if any does.
	home *inventory.Inventory
	// knownTo holds the plans that describe it or first named it, and "" if a live read does.
	knownTo map[string]bool
	// mayBe lists, for a cluster that nothing names, the clusters of its plan, any of which it may be.
	mayBe []*cluster

	entries           []inventory.Change[inventory.Entry]
	associations      []inventory.Change[inventory.Association]
	uses              []inventory.Change[inventory.Use]
	writers           []inventory.Change[inventory.Writer]
	bindings          []inventory.Change[inventory.Binding]
	identityProviders []inventory.Change[inventory.IdentityProvider]
	providers         []inventory.Provider
}

func (c *cluster) id() string {
	return "arn:" + c.partition + ":eks:" + cmp.Or(c.ref.Region, "*") + ":" + cmp.Or(c.ref.Account, "*") + ":cluster/" + c.ref.Name
}

// clusterIndex finds clusters by account, region and name, any of which a reference may lack.
type clusterIndex struct {
	all        []*cluster
	byName     map[string][]*cluster
	byEndpoint map[string][]*cluster
	byPlan     map[string][]*cluster
	// described is how many clusters some inventory describes, as opposed to merely naming.
	described int
}

func newClusterIndex(inventories []*inventory.Inventory) *clusterIndex {
	index := &clusterIndex{byName: map[string][]*cluster{}, byEndpoint: map[string][]*cluster{}, byPlan: map[string][]*cluster{}}
	for _, inv := range inventories {
		for _, change := range inv.Clusters {
			split(change, func(state *inventory.Cluster) *cluster { return index.place(state, change.Resource) },
				func(c *cluster, half inventory.Change[inventory.Cluster]) { index.record(c, half, change, inv) })
		}
		// A live read, which comes last, must not unsettle which cluster is the plans' only one.
		if inv.Plan.Path != "" || index.described == 0 {
			index.described = len(index.all)
		}
	}
	return index
}

// place returns the cluster that a description belongs to. Two resources of one plan that both
// create a cluster of one name are two clusters, unless the plan shows that they share a place.
func (index *clusterIndex) place(state *inventory.Cluster, from inventory.Resource) *cluster {
	for _, c := range index.byName[state.Name] {
		isNew := state.Endpoint == "" && c.history.before() == nil && c.history.addition() != nil
		if isNew && (state.Account == "" || c.ref.Account == "") {
			continue
		}
		if mayMean(state.ClusterRef, from, c) {
			return c
		}
	}
	return index.add(state.ClusterRef, state.Partition, from)
}

// mayMean reports whether a reference can be to a cluster of its name. Names such as "prod" recur from one
// account to the next, so between plans the account has to be known. A live read looks up what the plans name.
func mayMean(ref inventory.ClusterRef, from inventory.Resource, c *cluster) bool {
	sameAccount := ref.Account != "" && ref.Account == c.ref.Account
	return fits(c.ref, ref) && (sameAccount || from.Plan == "" || c.knownTo[from.Plan] || c.knownTo[""])
}

func (index *clusterIndex) record(c *cluster, half, whole inventory.Change[inventory.Cluster], inv *inventory.Inventory) {
	if isLookup(half.Resource) {
		half.Address = ""
	} else if c.home == nil {
		c.home = inv
	}
	c.history.changes, c.knownTo[half.Plan] = append(c.history.changes, half), true
	if half.After == nil && whole.After != nil {
		c.successor = whole.After.Name
	}
	if half.Before != nil && half.Before.Endpoint != "" {
		addOnce(index.byEndpoint, strings.ToLower(half.Before.Endpoint), c)
	}
	if !slices.Contains(index.byPlan[half.Plan], c) {
		index.byPlan[half.Plan] = append(index.byPlan[half.Plan], c)
	}
}

// isLookup reports whether a fact comes from a data source or a live read, which manage nothing.
func isLookup(resource inventory.Resource) bool {
	return resource.Address == "" || strings.HasPrefix(strings.TrimPrefix(resource.Address, resource.Module+"."), "data.")
}

func (index *clusterIndex) add(ref inventory.ClusterRef, partition string, from inventory.Resource) *cluster {
	c := &cluster{ref: ref, knownTo: map[string]bool{from.Plan: true}, partition: cmp.Or(partition, inventory.PartitionOf(ref.Region))}
	index.all, index.byName[ref.Name] = append(index.all, c), append(index.byName[ref.Name], c)
	return c
}

func fits(a, b inventory.ClusterRef) bool {
	agree := func(x, y string) bool { return x == "" || y == "" || x == y }
	return agree(a.Account, b.Account) && agree(a.Region, b.Region)
}

// find returns the cluster that a resource refers to, or nil.
func (index *clusterIndex) find(ref inventory.ClusterRef, from inventory.Resource) *cluster {
	if served := index.byEndpoint[strings.ToLower(ref.Endpoint)]; len(served) > 0 {
		return slices.MaxFunc(served, func(a, b *cluster) int { return a.nearness(from) - b.nearness(from) })
	}
	if ref.Presumed && len(index.byPlan[from.Plan]) == 1 {
		return index.byPlan[from.Plan][0]
	}
	if ref.Presumed && index.described == 1 && index.all[0].knownTo[""] {
		return index.all[0]
	}
	var best *cluster
	score, tied := -1, false
	for _, c := range index.byName[nameOf(ref, from)] {
		if !mayMean(ref, from, c) {
			continue
		}
		switch nearness := c.nearness(from); {
		case nearness > score:
			best, score, tied = c, nearness, false
		case nearness == score:
			tied = true
		}
	}
	if tied && score == 0 && best.ref != ref {
		return index.standIn(ref)
	}
	return best
}

// standIn returns the cluster made for a reference that fits several others equally well.
func (index *clusterIndex) standIn(ref inventory.ClusterRef) *cluster {
	for _, c := range index.byName[ref.Name] {
		if c.ref.Account == ref.Account && c.ref.Region == ref.Region {
			return c
		}
	}
	return nil
}

// nearness tells clusters of one name apart: the one in the resource's own plan and module is meant.
func (c *cluster) nearness(from inventory.Resource) int {
	nearness := 0
	for _, change := range c.history.changes {
		if change.Plan == from.Plan {
			shared := 0
			for shared < min(len(change.Module), len(from.Module)) && change.Module[shared] == from.Module[shared] {
				shared++
			}
			nearness = max(nearness, 1+shared)
		}
	}
	return nearness
}

func (index *clusterIndex) findOrAdd(ref inventory.ClusterRef, from inventory.Resource) *cluster {
	if c := index.find(ref, from); c != nil {
		return c
	}
	named := ref.Name != ""
	ref.Name = nameOf(ref, from)
	c := index.add(ref, "", from)
	if !named {
		c.mayBe = index.byPlan[from.Plan]
	}
	return c
}

// nameOf names a cluster that nothing identifies after the way that it is reached.
func nameOf(ref inventory.ClusterRef, from inventory.Resource) string {
	if ref.Name != "" {
		return ref.Name
	}
	return "(unnamed, " + strings.TrimPrefix(ref.Provider+" in ", " ") + from.Plan + ")"
}

func (index *clusterIndex) sorted() []*cluster {
	return slices.SortedStableFunc(slices.Values(index.all), func(a, b *cluster) int {
		return cmp.Or(strings.Compare(a.ref.Name, b.ref.Name), strings.Compare(a.id(), b.id()))
	})
}
