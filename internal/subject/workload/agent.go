package workload

import (
	"cmp"
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/iam/authz"
	"github.com/eksgate/eksgate/internal/tf/op"
)

// agent is what is known of the Pod Identity agent.
type agent struct {
	runs  fact.Answer
	addon eks.Resource
	// onlyInAutoMode is true when the nodes of Auto Mode have it built in, and the cluster's other nodes lack it.
	onlyInAutoMode bool
}

func (s stage) findAgent() agent {
	runs, addon := s.findAgentAddon()
	switch {
	case !s.state().AutoMode:
		return agent{runs: runs, addon: addon}
	case !s.hasOwnNodes():
		return agent{runs: fact.Yes, addon: nobody}
	}
	return agent{runs: max(runs, fact.Maybe), addon: addon, onlyInAutoMode: runs == fact.No}
}

// hasOwnNodes reports whether the cluster has EC2 nodes that Auto Mode does not run.
func (s stage) hasOwnNodes() bool {
	mayHaveNodes := func(group eks.NodeGroup) bool {
		state := group.Before
		if s.isAfter {
			state = group.After
		}
		return state.Exists && state.Max != 0
	}
	isKarpenter := func(use eks.Use) bool { return use.Kind == eks.UseKarpenter && s.has(use.Presence) }
	runsKarpenterNodes := func(p eks.Principal) bool { return slices.ContainsFunc(p.Uses, isKarpenter) }
	return slices.ContainsFunc(s.cluster.NodeGroups, mayHaveNodes) ||
		slices.ContainsFunc(s.cluster.Principals, runsKarpenterNodes)
}

// findAgentAddon says whether the agent is installed, and gives its add-on if there is one.
func (s stage) findAgentAddon() (fact.Answer, eks.Resource) {
	answer, resource, seesAddons := fact.Maybe, nobody, s.cluster.Live.Addons
	for _, addon := range s.cluster.Addons {
		if addon.Kind == eks.ManagedAddon && s.cluster.Address != "" {
			seesAddons = true
		}
		if addon.Name != agentName {
			continue
		}
		if s.has(eks.Presence{Before: addon.Before.Exists, After: addon.After.Exists}) {
			return fact.Yes, addon.Resource
		}
		resource = addon.Resource
		if addon.Before.Preserve {
			return fact.Maybe, resource
		}
		answer = fact.No
	}
	if seesAddons || s.cluster.Action.Adds() {
		answer = fact.No
	}
	return answer, resource
}

// nodesLosePermission reports whether every node role that stays loses the action by which the agent asks for roles.
func (s stage) nodesLosePermission() (culprit eks.Resource, lost bool) {
	if !s.isAfter {
		return nobody, false
	}
	for _, p := range s.cluster.Principals {
		if p.After.Level != eks.Node || p.After.Type == "FARGATE_LINUX" {
			continue
		}
		if !s.iam.Alters(p.ARN) {
			return nobody, false
		}
		request := authz.Request{Action: "eks-auth:AssumeRoleForPodIdentity", Expected: true}
		before := s.iam.Permissions(p.ARN, false).Ask(request, nil)
		after := s.iam.Permissions(p.ARN, true).Ask(request, nil)
		if before.Answer != fact.Yes || after.Answer != fact.No {
			return nobody, false
		}
		policy := cmp.Or(after.Deciding().Document, before.Deciding().Document)
		culprit, lost = policy.Resource, true
		if culprit.Action == op.None && policy.Source.Address != "" {
			culprit = policy.Source
		}
	}
	return culprit, lost
}
