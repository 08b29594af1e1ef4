package network

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/support/wildcard"
)

// toDNS allows for CoreDNS running on any node group, and on a Fargate profile that selects it.
// Nodes must keep reaching all that they reached,
// and new ones must reach some.
func (s site) toDNS(p *pool, to service) probe {
	reached := slices.DeleteFunc(slices.Clone(s.dnsTargets), func(other *pool) bool {
		isNew := p.was == nil || other.was == nil
		return isNew || s.at(before).between(p.was.party, other.was.party, to).open != fact.Yes
	})
	return func(v view, n *nodes) passage {
		result, merge, targets := passage{open: fact.Yes}, both, reached
		if len(reached) == 0 {
			result, merge, targets = v.between(n.party, n.party, to), either, s.dnsTargets
		}
		if len(reached) == 0 && n.sparesDNS {
			result = s.withoutOwnDNS(v, n, to)
		}
		for _, other := range targets {
			if target := atMoment(v.when, other.was, other.is); target != nil {
				result = merge(result, v.between(n.party, target.party, to))
			}
		}
		if seesAllNodes := s.cluster.Address != ""; len(reached) == 0 && !seesAllNodes {
			result.open = max(result.open, fact.Maybe)
		}
		return result
	}
}

// withoutOwnDNS is the way to the first of the others, for pods that have no CoreDNS among them. Nodes that no plan
// shows may serve it.
func (s site) withoutOwnDNS(v view, n *nodes, to service) passage {
	for _, other := range s.dnsTargets {
		if target := atMoment(v.when, other.was, other.is); target != nil {
			return v.between(n.party, target.party, to)
		}
	}
	return passage{open: fact.Maybe}
}

// coreDNSLabels are those of its pods on EKS.
var coreDNSLabels = map[string]string{"k8s-app": "kube-dns", "eks.amazonaws.com/component": "coredns"}

func maySelectDNS(selector eks.Selector) bool {
	fits := func(pattern, text string) bool {
		return pattern == "" || wildcard.Match(strings.ReplaceAll(pattern, "?", "*"), text)
	}
	for key, value := range selector.Labels {
		if own, has := coreDNSLabels[key]; !strings.ContainsAny(key, "*?") && (!has || !fits(value, own)) {
			return false
		}
	}
	return fits(selector.Namespace, "kube-system")
}

// distinctTargets keeps one of the pools that no outbound rule tells apart, so that not every pair has to be followed.
func (s site) distinctTargets() []*pool {
	var peers []string
	for _, group := range append(s.groupsInUse(), "") {
		for _, e := range fact.ValueOr(s.rules.lists[RulesOf(group, eks.Egress)]).entries {
			peers = append(peers, e.item.Peer)
		}
	}
	peers = distinct(peers)
	var targets []*pool
	seen := map[[2]string]bool{}
	for _, p := range s.pools {
		// CoreDNS has to be running before Karpenter launches a node, so it mostly has other nodes.
		if p.is.sparesDNS || p.is.runtime == eks.OnLaunched {
			continue
		}
		if key := [2]string{s.at(before).looks(p.was, peers), s.at(after).looks(p.is, peers)}; !seen[key] {
			targets, seen[key] = append(targets, p), true
		}
	}
	return targets
}

// looks spells all that rules with the given peers can see of some nodes.
func (v view) looks(n *nodes, peers []string) string {
	if n == nil {
		return ""
	}
	var subnets []string
	for _, subnet := range v.subnetsOf(n.party) {
		fits := make([]fact.Answer, len(peers))
		for i, peer := range peers {
			fits[i] = v.fits(peer, n.groups, subnet)
		}
		subnets = append(subnets, fmt.Sprint(fits))
	}
	if len(v.acls.rules.lists) > 0 {
		return fmt.Sprint(n.groups, n.subnets)
	}
	return fmt.Sprint(n.groups, distinct(subnets))
}
