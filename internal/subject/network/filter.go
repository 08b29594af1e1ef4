package network

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
)

// party is one end of a flow: network interfaces with the same security groups, in some subnets.
type party struct {
	groups, subnets fact.IDs
	// isSparse is true for the control plane, which may have no interface in some of its subnets.
	isSparse bool
}

// service is a protocol with its port.
type service struct {
	protocol string
	port     int
}

var https = service{"tcp", 443}

func (p Permission) carries(s service) bool {
	return p.Protocol == anyProtocol || p.Protocol == s.protocol && p.From <= s.port && s.port <= p.To
}

// view is the network at one moment, as one cluster uses it.
type view struct {
	*topology
	when moment
	// ipv6 is true for a cluster whose nodes have addresses of both families.
	ipv6 bool
	// sceptical is true to ask what would be, if nothing out of sight served a flow.
	sceptical bool
	// rewired is true when the apply gives the ends of flows other groups or subnets.
	rewired bool
	// staysPut is true for the flows of nodes that are there today, and keep their subnets.
	staysPut bool
}

// between follows a connection out of one party's groups, and into the other's. Replies need no rule
// there, but they do in a network ACL.
func (v view) between(from, to party, s service) passage {
	return both(both(v.filter(to, eks.Ingress, s, from), v.filter(from, eks.Egress, s, to)),
		v.acrossSubnets(from, to, s))
}

// filter says whether the groups of a party let a service pass, from or to every subnet of the other.
func (v view) filter(own party, direction eks.Part, s service, other party) passage {
	result := passage{open: fact.Yes}
	for _, subnet := range v.subnetsOf(other) {
		result = both(result, v.anyRule(own, direction, s, func(peer string) fact.Answer {
			return v.fits(peer, other.groups, subnet)
		}))
	}
	if result.open == fact.No {
		result.lacks = lack{part: direction, group: last(own.groups.List), peer: last(other.groups.List)}
	}
	return result
}

// subnetsOf gives an empty subnet for whatever is out of sight.
func (v view) subnetsOf(p party) []Subnet {
	var subnets []Subnet
	for _, id := range p.subnets.List {
		subnets = append(subnets, fact.ValueOr(at(v.subnets[id], v.when)))
	}
	if len(subnets) == 0 || p.subnets.Partial {
		subnets = append(subnets, Subnet{})
	}
	return subnets
}

func last(ids []string) string {
	if len(ids) == 0 {
		return ""
	}
	return ids[len(ids)-1]
}

// anyRule looks through a party's rules for one that carries a service, and whose peer fits.
func (v view) anyRule(own party, direction eks.Part, s service, fits func(peer string) fact.Answer) passage {
	v, result := v.crediting(v.rewired), lacking(direction)
	if own.groups.Partial || len(own.groups.List) == 0 {
		result.open = v.unseen()
	}
	for _, group := range append(slices.Clone(own.groups.List), "") {
		rules := RulesOf(group, direction)
		entries, complete := v.rules.at(rules, v.when)
		ceiling := fact.Yes
		if group == "" {
			ceiling = fact.Maybe // a rule whose group is not known may be on any
		} else if !complete {
			result = either(result, passage{open: v.crediting(v.rules.mayGrow(rules)).unseen()})
		}
		for _, e := range entries {
			if e.item.carries(s) {
				isChanged := e.isChanged() || v.prefixLists[e.item.Peer].Presence() == eks.Presence{Before: true}
				open := v.crediting(isChanged).settle(min(ceiling, fits(e.item.Peer)))
				result = either(result, passage{open: open}.losing(e.revoker(), direction, e.item.Peer))
			}
		}
	}
	return result
}

// fits says whether the peer of a rule takes in what has some groups, and lives in a subnet.
func (v view) fits(peer string, groups fact.IDs, subnet Subnet) fact.Answer {
	cidrs, isRanges := v.rangesOf(peer)
	switch {
	case slices.Contains(groups.List, peer):
		return fact.Yes
	case peer == "", !isRanges && (groups.Partial || len(groups.List) == 0 || isPrefixList(peer)):
		return fact.Maybe
	}
	best := fact.No
	for _, cidr := range cidrs {
		if cidr.Addr().Is4() {
			best = max(best, spans(cidr, subnet.IPv4))
		} else if v.ipv6 {
			best = max(best, spans(cidr, subnet.IPv6))
		}
	}
	return best
}

func isPrefixList(peer string) bool {
	return strings.HasPrefix(peer, "pl-") || fact.IsStandIn(peer) && strings.Contains(peer, prefixListTypes[0]+".")
}

// rangesOf returns the addresses of a peer that is a CIDR, or a prefix list in sight.
func (v view) rangesOf(peer string) (cidrs []netip.Prefix, isRanges bool) {
	if list := at(v.prefixLists[peer], v.when); list != nil {
		for _, text := range list.cidrs {
			cidrs = append(cidrs, RangeOf(text))
		}
		return cidrs, true
	}
	if cidr := RangeOf(peer); cidr.IsValid() {
		return []netip.Prefix{cidr}, true
	}
	return nil, false
}

// spans is unknown for a range that takes in only a part of a subnet, since other rules may take in the rest.
func spans(cidr, subnet netip.Prefix) fact.Answer {
	switch {
	case cidr.Bits() == 0 || subnet.IsValid() && cidr.Bits() <= subnet.Bits() && cidr.Overlaps(subnet):
		return fact.Yes
	case !subnet.IsValid() || cidr.Overlaps(subnet):
		return fact.Maybe
	}
	return fact.No
}

// fitsInternet says whether the peer of an outbound rule takes in the public addresses of AWS's services.
func (v view) fitsInternet(peer string) fact.Answer {
	switch cidr := RangeOf(peer); {
	case cidr.IsValid() && cidr.Addr().Is6() && v.ipv6:
		return fact.Maybe
	case cidr.IsValid() && cidr.Addr().Is6():
		return fact.No
	case cidr.IsValid() && cidr.Bits() == 0:
		return fact.Yes
	case cidr.IsValid() && cidr.Addr().IsPrivate(), v.groups[peer] != nil, strings.HasPrefix(peer, "sg-"):
		return fact.No
	}
	return fact.Maybe
}
