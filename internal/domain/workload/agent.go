package workload

import (
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/domain/iam/trust"
	"github.com/eksgate/eksgate/internal/eks"
)

// findAgent says whether the Pod Identity agent runs, and gives its add-on if there is one.
func (s side) findAgent() (trust.Answer, eks.Resource) {
	if s.state().AutoMode {
		return trust.Yes, nobody
	}
	answer, resource, seesAddons := trust.Maybe, nobody, s.cluster.Live.Addons
	for _, addon := range s.cluster.Addons {
		if addon.Kind == eks.ManagedAddon && s.cluster.Address != "" {
			seesAddons = true
		}
		if addon.Name != agentName {
			continue
		}
		if s.has(eks.Presence{Before: addon.Before.Exists, After: addon.After.Exists}) {
			return trust.Yes, addon.Resource
		}
		if resource = addon.Resource; addon.Before.Preserve {
			return trust.Maybe, resource
		}
		answer = trust.No
	}
	if seesAddons || s.cluster.Action.Adds() {
		answer = trust.No
	}
	return answer, resource
}

// nodesLosePermission reports whether every node role that stays loses the policy that lets the agent ask for roles.
func (s side) nodesLosePermission() (culprit eks.Resource, lost bool) {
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
