package workload

import (
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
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

// nodesLosePermission reports whether every node role that stays loses the policy that lets the agent ask for roles.
func (s stage) nodesLosePermission() (culprit eks.Resource, lost bool) {
	if !s.isAfter {
		return nobody, false
	}
	for _, p := range s.cluster.Principals {
		if p.After.Level != eks.Node || p.After.Type == "FARGATE_LINUX" {
			continue
		}
		isWorker := func(policy eks.IAMPolicy) bool { return strings.HasPrefix(policy.Name, "AmazonEKSWorkerNode") }
		mayAllow := func(policy eks.IAMPolicy) bool {
			mayCarryIt := isWorker(policy) || !policy.AWSManaged
			return policy.After && mayCarryIt
		}
		i := slices.IndexFunc(p.IAMPolicies, isWorker)
		if i < 0 || slices.ContainsFunc(p.IAMPolicies, mayAllow) {
			return nobody, false
		}
		culprit, lost = p.IAMPolicies[i].Resource, true
	}
	return culprit, lost
}
