package serving

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/compute"
	"github.com/eksgate/eksgate/internal/subject/needs"
)

// ground is where pods can run on one side of the apply.
type ground struct {
	groups   []group
	profiles []profile
	// pools lists the nodes of Auto Mode's built-in pools.
	pools []compute.Node
	// hasLaunched is true when a controller launches nodes, and hasUnseen when there are signs of any others.
	hasLaunched, hasUnseen bool
	// hasInstances is true when some of those are made by Terraform, or by Auto Mode, and so may come at any time.
	hasInstances bool
}

type group struct {
	eks.Resource
	eks.NodeGroupState
	node compute.Node
}

type profile struct {
	eks.Resource
	selectors []eks.Selector
}

func (g group) isStaffed() bool { return g.Desired != 0 }

func (s *site) ground(isAfter bool) (g ground) {
	state, hasOwnGroups := s.Core.Before, false
	if isAfter {
		state = s.Core.After
	}
	for i, described := range s.nodes.NodeGroups {
		side := described.Before
		if isAfter {
			side = described.After
		}
		hasOwnGroups = hasOwnGroups || described.Kind == eks.UseSelfManaged
		if side.Exists && side.Max != 0 {
			g.groups = append(g.groups, group{described.Resource, side, s.nodes.Groups[i].On(isAfter).Node})
		}
	}
	for i, described := range s.nodes.FargateProfiles {
		if side := s.nodes.Profiles[i].On(isAfter); side != nil {
			g.profiles = append(g.profiles, profile{described.Resource, side.Selectors})
		}
	}
	if state.AutoMode {
		g.hasUnseen, g.hasInstances = true, true // any pool of the user's own
		for _, name := range state.NodePools {
			g.pools = append(g.pools, builtInPool(name))
		}
	}
	launcher := s.launcher()
	g.hasLaunched = launcher != nil && launcher.On(isAfter) != nil
	for _, p := range s.principals {
		g.addSignsOf(p, isAfter, hasOwnGroups)
	}
	return g
}

func builtInPool(name string) compute.Node {
	if name != "system" {
		return compute.Node{}
	}
	return compute.Node{Taints: []corev1.Taint{{Key: "CriticalAddonsOnly", Effect: corev1.TaintEffectNoSchedule}}}
}

func (s *site) launcher() *fact.History[install] {
	return s.findInstall(func(c *needs.Component) bool { return c.Launches != nil })
}

// addSignsOf takes a role that may join, and that no group in sight explains, for the sign of other nodes.
func (g *ground) addSignsOf(p eks.Principal, isAfter, hasOwnGroups bool) {
	access := p.Before
	if isAfter {
		access = p.After
	}
	isUsedBy := func(kinds ...eks.UseKind) bool {
		return slices.ContainsFunc(p.Uses, func(use eks.Use) bool {
			return slices.Contains(kinds, use.Kind) && (isAfter && use.After || !isAfter && use.Before)
		})
	}
	switch {
	case access.Level != eks.Node:
	case isUsedBy(eks.UseKarpenter):
		g.hasLaunched = true
	case isUsedBy(eks.UseNodeGroup, eks.UseFargate), isUsedBy(eks.UseSelfManaged) && hasOwnGroups:
	case isUsedBy(eks.UseSelfManaged):
		g.hasUnseen, g.hasInstances = true, true
	case access.Type != "EC2_LINUX" || !g.hasLaunched:
		g.hasUnseen = true
	}
}

// hasNodes reports whether there are EC2 nodes in sight that Auto Mode does not run.
func (g ground) hasNodes() bool { return slices.ContainsFunc(g.groups, group.isStaffed) }

func (g ground) hasCompute() bool { return g.hasNodes() || len(g.profiles) > 0 }

// spot is a group or a profile, and whether some pods can run there.
type spot struct {
	eks.Shortfall
	takes fact.Answer
	// metadata says whether they reach the metadata service there.
	metadata fact.Answer
}

// spots lists those that some pods may go to. A profile that picks them leaves them no other.
func (g ground) spots(p pod) (all []spot) {
	for _, profile := range g.profiles {
		one := spot{
			eks.Shortfall{Resource: profile.Resource, Cause: eks.Unselected}, p.isPickedBy(profile.selectors), fact.No,
		}
		all = append(all, one)
	}
	if slices.ContainsFunc(all, func(s spot) bool { return s.takes == fact.Yes }) {
		return all
	}
	for _, group := range g.groups {
		one := spot{Shortfall: eks.Shortfall{Resource: group.Resource}, metadata: fact.Maybe}
		one.takes, one.Cause, one.Key = p.fits(group.node)
		if !group.isStaffed() {
			one.takes = min(one.takes, fact.Maybe) // an autoscaler may add a node
		}
		if group.HopLimit != 0 {
			one.metadata = fact.AnswerOf(group.HopLimit > 1 || group.TokensOptional)
		}
		all = append(all, one)
	}
	return all
}
