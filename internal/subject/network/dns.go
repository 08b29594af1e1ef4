package network

import (
	"fmt"
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
)

// toDNS allows for CoreDNS running on any nodes. Nodes must keep reaching all that they reached,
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
	return fmt.Sprint(n.groups, distinct(subnets))
}
