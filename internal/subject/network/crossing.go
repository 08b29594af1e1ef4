package network

import (
	"cmp"
	"net/netip"
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
)

// A network ACL keeps no state, so a reply needs a rule of its own. One port stands for the range that replies go to:
// Linux picks from 32768 to 60999, and a NAT gateway from 1024 up.
const (
	replyPort    = 50000
	natReplyPort = 20000
)

// packet is what crosses the border of a subnet in one direction.
type packet struct {
	subnet    string
	direction eks.Part
	service
	// peer is the ID of the subnet at the other end, or empty for the internet.
	peer    string
	isReply bool
}

// acrossSubnets follows a connection between every two subnets of two parties.
func (v view) acrossSubnets(from, to party, s service) passage {
	result := passage{open: fact.Yes}
	if len(v.acls.rules.lists) == 0 {
		return result
	}
	spared := slices.Clone(from.subnets.List)
	if to.isSparse {
		spared = slices.Clone(to.subnets.List)
	}
	for _, a := range from.subnets.List {
		for _, b := range to.subnets.List {
			if one := v.connect(a, b, s, replyPort); one.open != fact.Yes {
				result = both(result, one)
				spared = slices.DeleteFunc(spared, func(id string) bool {
					return id == a && from.isSparse || id == b && to.isSparse
				})
			}
		}
	}
	// EKS puts its interfaces into as few as two of the cluster's subnets.
	if (from.isSparse || to.isSparse) && len(spared) >= 2 {
		result.open = max(result.open, v.unseen())
	}
	return result
}

// connect follows a connection and its replies from one subnet to another, or to the internet if that is "".
func (v view) connect(from, to string, s service, sourcePort int) passage {
	result, reply := passage{open: fact.Yes}, service{s.protocol, sourcePort}
	if from == to {
		return result
	}
	for _, p := range []packet{
		{from, eks.Egress, s, to, false}, {to, eks.Ingress, s, from, false},
		{to, eks.Egress, reply, from, true}, {from, eks.Ingress, reply, to, true},
	} {
		if p.subnet != "" {
			result = both(result, v.cross(p))
		}
	}
	return result
}

// pastNAT follows a connection into the subnet of a NAT gateway, and on to the internet.
func (v view) pastNAT(subnet, id string) passage {
	own := fact.ValueOr(at(v.nats[id], v.when)).Subnet
	if own == "" {
		return passage{open: fact.Yes}
	}
	result := v.connect(own, "", https, natReplyPort)
	if own != subnet {
		result = both(result, both(v.cross(packet{own, eks.Ingress, https, subnet, false}),
			v.cross(packet{own, eks.Egress, service{https.protocol, replyPort}, subnet, true})))
	}
	return result
}

// cross says whether the ACL of a subnet lets a packet pass. Nodes that stay get by with the ACLs that they have, so
// for them only a change counts, and what seems shut today does not hide the loss of something else.
func (v view) cross(p packet) passage {
	if v.when == before || len(v.acls.rules.lists) == 0 {
		return passage{open: fact.Yes}
	}
	was, is := v.guardOf(p, before), v.guardOf(p, after)
	if is.Answer == fact.Yes || v.staysPut && was.Answer <= is.Answer {
		return passage{open: fact.Yes}
	}
	result := passage{open: is.Answer, lacks: lack{part: eks.ACLPart, cause: is.causeAgainst(was), refusal: eks.Refusal{
		ACL: v.aclName(is.acl, p.direction), Subnet: v.subnetName(p.subnet), Direction: p.direction,
		Peer: v.subnetName(p.peer), Protocol: p.protocol, Port: p.port, Reply: p.isReply,
	}}}
	if is.Answer == fact.Maybe || v.ipv6 { // the rules for IPv6 are not read
		result.open = v.crediting(is.isOpen).unseen()
	}
	return result
}

// guard is the ruling of a subnet's ACL, with the association that leads there or that led elsewhere.
type guard struct {
	ruling
	acl string
	tie *entry[guarded]
	// maker is the ACL's own resource, if the apply makes or adopts it.
	maker *eks.Resource
}

// guardOf takes an ACL that is out of sight to let all pass, as a VPC's default one does.
func (v view) guardOf(p packet, when moment) guard {
	g, isSure := v.aclOf(p.subnet, when)
	list := RulesOf(g.acl, p.direction)
	entries := len(fact.ValueOr(v.acls.rules.lists[RulesOf(g.acl, eks.Ingress)]).entries) +
		len(fact.ValueOr(v.acls.rules.lists[RulesOf(g.acl, eks.Egress)]).entries)
	own := v.acls.rules.lists[list]
	if g.acl == "" || own == nil || when == before && own.resource.Action.Adds() {
		g.Answer = fact.Yes
		return g
	}
	if own.resource.Action.Adds() {
		g.maker = &own.resource
	}
	g.ruling = v.acls.decide(question{list, when, p.service, v.rangeOf(p.peer, when)})
	// The rules of one that has none at all may be in another state, or in a dynamic block that the plan hides.
	hasStrays := when != before && v.acls.rules.lists[RulesOf("", p.direction)] != nil
	if g.Answer == fact.No && (!isSure || entries == 0 || hasStrays) {
		g.Answer, g.isOpen = fact.Maybe, hasStrays
	}
	return g
}

// aclOf finds the ACL of a subnet, and reports whether no other can be meant.
func (v view) aclOf(subnet string, when moment) (g guard, isSure bool) {
	memberships := v.acls.bySubnet[subnet]
	for _, m := range memberships {
		if m.isThere(when) && (g.tie == nil || m.isChanged()) {
			g.acl, g.tie = m.acl, m.entry
		}
	}
	if g.tie != nil || when != before && v.acls.hasStrays {
		return g, true
	}
	if len(memberships) > 0 {
		g.tie = memberships[0].entry
	}
	g.acl = v.acls.defaults[fact.ValueOr(at(v.subnets[subnet], when)).VPC]
	isSure = len(memberships) > 0 || v.subnets[subnet].Addition() != nil
	// A default ACL that is managed already lists all its subnets.
	if own := fact.ValueOr(v.acls.rules.lists[RulesOf(g.acl, eks.Ingress)]); !isSure && own.inSight &&
		!own.resource.Action.Adds() {
		g.acl = ""
	}
	return g, isSure
}

// causeAgainst returns the change that makes a ruling worse than the former one, or nil.
func (g guard) causeAgainst(former guard) *eks.Resource {
	switch {
	case g.acl != former.acl && g.tie != nil:
		return g.tie.changer()
	case g.by != nil && !g.by.item.allows && g.by.isChanged():
		return g.by.changer()
	case former.by != nil && former.by.isChanged():
		return former.by.changer()
	}
	return g.maker
}

func (v view) rangeOf(subnet string, when moment) netip.Prefix {
	if subnet == "" {
		return internet
	}
	return fact.ValueOr(at(v.subnets[subnet], when)).IPv4
}

func (v view) subnetName(id string) string { return cmp.Or(v.subnets[id].Holder().Address, id) }

func (v view) aclName(id string, direction eks.Part) string {
	return cmp.Or(fact.ValueOr(v.acls.rules.lists[RulesOf(id, direction)]).resource.Address, id)
}
