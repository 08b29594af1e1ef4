package network

import (
	"cmp"
	"slices"

	"github.com/eksgate/eksgate/internal/domain"
	"github.com/eksgate/eksgate/internal/domain/cluster"
	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/join"
)

// site is one cluster in the network.
type site struct {
	*topology
	cluster *eks.Cluster
	was, is cluster.State
	pools   []*pool
}

func describeFlows(run *domain.Run) {
	t, orders, clashes := newTopology(run), ordersOf(run), clashesOf(run)
	for _, c := range cluster.All(run) {
		if !c.Described.After.Exists {
			continue
		}
		s := site{t, c.Described, join.ValueOr(c.Own().Before()), join.ValueOr(c.Own().After()), poolsOf(c)}
		for _, p := range s.pools {
			s.cluster.Flows = append(s.cluster.Flows, s.flowsOf(p)...)
		}
		if s.cluster.Before.Exists && !s.cluster.Action.Adds() && s.is.OwnGroup != "" {
			s.cluster.Flows = append(s.cluster.Flows, s.flow(&pool{resource: s.cluster.Resource, was: &nodes{}, is: &nodes{}}, eks.OutsideToAPI, https, s.fromOutside))
		}
		for _, group := range s.groupsInUse() {
			s.cluster.RuleConflicts = append(s.cluster.RuleConflicts, s.conflictsOn(group, orders)...)
			s.cluster.NameClashes = append(s.cluster.NameClashes, clashes[group]...)
		}
		s.cluster.TaggedGroups, s.cluster.Exits = s.taggedGroups(), s.exits()
	}
}

func (s site) at(when moment) view { return view{s.topology, when, s.is.IPv6} }

func (s site) api(v view) party {
	if v.when == before {
		return controlPlane(&s.was)
	}
	return controlPlane(&s.is)
}

// groupsInUse lists the security groups of the control plane and of the nodes, on either side.
func (s site) groupsInUse() []string {
	groups := slices.Concat(controlPlane(&s.was).groups.List, controlPlane(&s.is).groups.List)
	for _, p := range s.pools {
		groups = slices.Concat(groups, join.ValueOr(p.was).groups.List, p.is.groups.List)
	}
	return distinct(groups)
}

func (s site) groupRef(id string) eks.GroupRef {
	ref := eks.GroupRef{Own: id != "" && (id == s.is.OwnGroup || id == s.was.OwnGroup), Resource: s.groups[id].Holding().Resource}
	if id == "" {
		ref.Resource = byEKS
	} else if ref.Own {
		ref.Resource = s.cluster.Resource
	}
	if !domain.IsStandIn(id) {
		ref.ID = id
	}
	return ref
}

// shown names the peer of a rule: a group by its address, where it has one.
func (s site) shown(peer string) string {
	ref := s.groupRef(peer)
	if ref.Own {
		return "the cluster's own group"
	}
	return cmp.Or(ref.Address, ref.ID)
}

func (s site) taggedGroups() []eks.TaggedGroups {
	tagged := func(n *nodes, when moment) []string {
		return slices.DeleteFunc(distinct(join.ValueOr(n).groups.List), func(id string) bool {
			if group := at(s.groups[id], when); group != nil {
				return !slices.Contains(group.Clusters, s.cluster.Name)
			}
			return !s.groupRef(id).Own
		})
	}
	var found []eks.TaggedGroups
	for _, p := range s.pools {
		if ids := tagged(p.is, after); len(ids) > 1 {
			several := eks.TaggedGroups{Nodes: p.names, Resource: p.resource, Before: len(tagged(p.was, before)) > 1}
			for _, id := range ids {
				several.Groups = append(several.Groups, s.groupRef(id))
			}
			found = append(found, several)
		}
	}
	return found
}

// exits leaves out a gateway whose address is neither known nor new.
func (s site) exits() []eks.Exit {
	gateways := func(n *nodes, when moment) (ids []string) {
		for _, subnet := range join.ValueOr(n).subnets.List {
			if w := s.at(when).wayOf(subnet); !slices.ContainsFunc(w.routes, s.at(when).leadsOutOfSight) {
				for _, e := range w.routes {
					ids = append(ids, e.item.Target)
				}
			}
		}
		return ids
	}
	var former, later []string
	for _, p := range s.pools {
		former, later = append(former, gateways(p.was, before)...), append(later, gateways(p.is, after)...)
	}
	var exits []eks.Exit
	for _, id := range distinct(later) {
		if nat := s.nats[id].After(); nat != nil && (nat.PublicIP != "" || nat.IsFresh) {
			exits = append(exits, eks.Exit{Resource: s.nats[id].Holding().Resource, PublicIP: nat.PublicIP, New: !slices.Contains(former, id)})
		}
	}
	return exits
}
