package network

import (
	"fmt"
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/subject/compute"
)

// nodes is a node group, a Fargate profile, a node class or Auto Mode, on one side of the apply.
type nodes struct {
	party
	// hasTemplate is true when a launch template may ask for a public address, and asksForAddress when it is seen to.
	hasTemplate, asksForAddress bool
	runtime                     eks.Runtime
	// sparesDNS is true for a Fargate profile that does not select CoreDNS.
	sparesDNS bool
	// isPresumed is true for Karpenter's nodes when only tags suggest them.
	isPresumed bool
}

// pool is all the nodes of a cluster that are alike on both sides. was is nil for new ones.
type pool struct {
	names    []string
	resource eks.Resource
	was, is  *nodes
}

func ownGroup(c *cluster.State) fact.IDs {
	if id := fact.ValueOr(c).OwnGroup; id != "" {
		return fact.IDs{List: []string{id}}
	}
	return fact.IDs{Partial: true}
}

// controlPlane has the group that EKS makes, and those that the cluster names.
func controlPlane(c *cluster.State) party {
	own, given := ownGroup(c), fact.ValueOr(c).SecurityGroups
	return party{
		groups:  fact.IDs{List: slices.Concat(own.List, given.List), Partial: own.Partial || given.Partial},
		subnets: fact.ValueOr(c).Subnets, isSparse: true,
	}
}

// ofGroup gives a managed group the cluster's own security group, unless its launch template names any.
func ofGroup(g *compute.Group, c *cluster.State) *nodes {
	if g == nil {
		return nil
	}
	hasTemplate := g.Template != "" || g.SecurityGroups.Partial || g.Kind != eks.UseNodeGroup
	n := &nodes{
		party: party{groups: g.SecurityGroups, subnets: g.Subnets}, hasTemplate: hasTemplate,
		asksForAddress: g.PublicAddress, runtime: eks.OnInstances,
	}
	if g.Kind == eks.UseNodeGroup && len(n.groups.List) == 0 && !n.groups.Partial {
		n.groups = ownGroup(c)
	}
	return n
}

func ofProfile(p *compute.Profile, c *cluster.State) *nodes {
	if p == nil {
		return nil
	}
	return &nodes{
		party: party{groups: ownGroup(c), subnets: p.Subnets}, runtime: eks.OnFargate,
		sparesDNS: !slices.ContainsFunc(p.Selectors, maySelectDNS),
	}
}

// ofAutoMode describes the built-in node pools. Any other pool has a NodeClass of its own, which picks its subnets.
func ofAutoMode(c *cluster.State) *nodes {
	if c == nil || !c.AutoMode || len(c.NodePools) == 0 {
		return nil
	}
	return &nodes{party: party{groups: ownGroup(c), subnets: c.Subnets}, hasTemplate: true, runtime: eks.OnAutoMode}
}

// poolsOf lists the nodes that a cluster has after the apply.
func poolsOf(c *cluster.Joined, on compute.Nodes) []*pool {
	var pools []*pool
	alike, was, is := map[string]*pool{}, c.Own().Before(), c.Own().After()
	add := func(name string, resource eks.Resource, former, later *nodes) {
		if later == nil {
			return
		}
		if c.Own().Renewed() {
			former = nil
		}
		key := fmt.Sprint(former, later)
		if alike[key] == nil {
			alike[key] = &pool{resource: resource, was: former, is: later}
			pools = append(pools, alike[key])
		}
		alike[key].names = append(alike[key].names, compute.Shown(name))
	}
	for _, h := range on.Groups {
		add(fact.ValueOr(h.After()).Name, h.Holder(), ofGroup(h.Before(), was), ofGroup(h.After(), is))
	}
	for _, h := range on.Profiles {
		add(fact.ValueOr(h.After()).Name, h.Holder(), ofProfile(h.Before(), was), ofProfile(h.After(), is))
	}
	add("Auto Mode", c.Core.Resource, ofAutoMode(was), ofAutoMode(is))
	return pools
}
