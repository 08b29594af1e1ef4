package compute

import (
	"cmp"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/domain"
	"github.com/eksgate/eksgate/internal/domain/cluster"
	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/join"
)

func describeAll(run *domain.Run) {
	var offers []Offer
	for _, inv := range run.Inventories {
		offers = append(offers, domain.All[Offer](inv)...)
	}
	for _, c := range cluster.All(run) {
		if c.Described.After.Version != "" {
			c.Described.MaxSkew = facts().Skew.Minors
		}
		for _, h := range Groups(c) {
			c.Described.NodeGroups = append(c.Described.NodeGroups, describeGroup(h, c.Described))
		}
		for _, h := range join.Sorted(cluster.Members[Profile](c), func(p *Profile) string { return p.Name }) {
			last := cmp.Or(h.After(), h.Before())
			c.Described.FargateProfiles = append(c.Described.FargateProfiles, eks.FargateProfile{
				Name: shown(last.Name), Holding: h.Holding(), Presence: h.Presence(), Selectors: last.Selectors,
			})
		}
		for _, h := range join.Sorted(cluster.Members[Addon](c), func(a *Addon) string { return a.Name + " " + string(a.Kind) }) {
			c.Described.Addons = append(c.Described.Addons, describeAddon(h, c.Described.After.Version, offers))
		}
	}
}

// Groups returns the node groups of a cluster, by name.
func Groups(c *cluster.Joined) []*join.History[Group] {
	return join.Sorted(cluster.Members[Group](c), func(g *Group) string { return g.Name })
}

func shown(name string) string {
	name, _, _ = strings.Cut(name, madeUp)
	return name
}

func describeGroup(h *join.History[Group], c *eks.Cluster) eks.NodeGroup {
	before, after := join.ValueOr(h.Before()), join.ValueOr(h.After())
	last := cmp.Or(h.After(), h.Before())
	group := eks.NodeGroup{
		Kind: last.Kind, Name: shown(last.Name), Holding: h.Holding(), Before: before.NodeGroupState, After: after.NodeGroupState,
		Sent: after.sent, Conflicts: after.conflicts, ToCluster: cmp.Or(after.toCluster, eks.NoTiming), SuccessorFirst: before.successorFirst,
	}
	group.Before.Exists, group.After.Exists = h.Before() != nil, h.After() != nil
	if after.FollowsCluster {
		group.After.Version = c.After.Version
	}
	if live := h.Find(join.IsLive); live != nil && !h.Renewed() {
		believeLive(&group, live.Before.NodeGroupState)
	}
	for _, state := range []*eks.NodeGroupState{&group.Before, &group.After} {
		state.LastVersion, state.ReleaseVersion = lastVersionOf(state.AMIType), versionOfRelease(state.AMIType, state.Release)
	}
	return group
}

// believeLive takes from the account what the plan leaves alone, since an autoscaler or a person may have moved it.
func believeLive(group *eks.NodeGroup, live eks.NodeGroupState) {
	if group.Before.Desired == group.After.Desired {
		group.After.Desired = live.Desired
	}
	if group.Before.Version == group.After.Version {
		group.After.Version = live.Version
	}
	group.Before.Desired, group.Before.Version = live.Desired, live.Version
}

func describeAddon(h *join.History[Addon], clusterVersion string, offers []Offer) eks.Addon {
	before, after, last := join.ValueOr(h.Before()), join.ValueOr(h.After()), cmp.Or(h.After(), h.Before())
	addon := eks.Addon{
		Kind: last.Kind, Name: last.Name, Holding: h.Holding(), Before: before.AddonState, After: after.AddonState, Order: after.order,
		Provides:   facts().Substitutes.Provide[last.Name],
		NeedsNodes: last.Kind == eks.ManagedAddon && slices.Contains(facts().Addons.Deployments, last.Name),
	}
	addon.Before.Exists, addon.After.Exists = h.Before() != nil, h.After() != nil
	for _, offer := range offers {
		if last.Kind == eks.ManagedAddon && offer.Addon == last.Name && offer.ClusterVersion == clusterVersion {
			addon.Offered = offer.Versions
		}
	}
	return addon
}
