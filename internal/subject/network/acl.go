package network

import (
	"cmp"
	"net/netip"
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// aclRule is an entry of a network ACL for IPv4. Its peer is a CIDR, or empty when that is not known.
type aclRule struct {
	Permission
	number int
	allows bool
}

// guarded is a subnet that a network ACL is associated with.
type guarded string

// defaultACL is the one that a subnet of a VPC has when it has no other.
type defaultACL struct{ vpc, id string }

const (
	defaultACLType      = "aws_default_network_acl"
	defaultACLAttribute = "default_network_acl_id"
)

var aclTypes = []string{"aws_network_acl", defaultACLType}

// A default ACL is adopted, and so keeps its ID.
var predictDefaultACL = reading.PredictText(func(s reading.Side) string {
	return cmp.Or(s.Text(defaultACLAttribute), s.StandIn())
})

func readACLs(rd *reading.Reader) {
	for _, direction := range []eks.Part{eks.Ingress, eks.Egress} {
		recordACLs(rd, func(s reading.Side) *Listing[aclRule] {
			blocks, _ := inline(s, string(direction))
			listing := &Listing[aclRule]{
				Owner: RulesOf(s.Text("id"), direction), Whole: true, Partial: blocks.Unknown == true,
			}
			for _, block := range blocks.Items() {
				addACLRule(listing, rd, block.Get, "rule_no", "action")
			}
			return listing
		})
	}
	reading.Record(rd, rd.Managed("aws_network_acl_rule"), func(s reading.Side) *Listing[aclRule] {
		direction := eks.Ingress
		if s.Flag("egress") {
			direction = eks.Egress
		}
		listing := &Listing[aclRule]{Owner: RulesOf(s.ID(aclTypes, "network_acl_id"), direction)}
		addACLRule(listing, rd, s.Value, "rule_number", "rule_action")
		return listing
	})
	recordACLs(rd, func(s reading.Side) *Listing[guarded] {
		listing := &Listing[guarded]{Owner: s.Text("id"), Whole: true}
		if !s.IsUnset("subnet_ids") {
			ids := s.IDs(subnetTypes, "subnet_ids")
			for _, id := range ids.List {
				listing.Items = append(listing.Items, guarded(id))
			}
			listing.Partial = ids.Partial
		}
		return listing
	})
	reading.Record(rd, rd.Managed("aws_network_acl_association"), func(s reading.Side) *Listing[guarded] {
		subnet := s.ID(subnetTypes, "subnet_id")
		return &Listing[guarded]{
			Owner: s.ID(aclTypes, "network_acl_id"), Items: []guarded{guarded(subnet)}, Partial: subnet == "",
		}
	})
	reading.Record(rd, rd.Managed("aws_vpc", defaultACLType), readDefaultACL)
}

// recordACLs keeps a default ACL as it is when its resource is destroyed, as the provider does.
func recordACLs[T any](rd *reading.Reader, read func(reading.Side) *T) {
	for _, change := range reading.Changes(rd, rd.Managed(aclTypes...), read) {
		if change.Type == defaultACLType && change.Action == op.Delete {
			change.Action, change.After = op.Forget, change.Before
		}
		fact.Add(rd.Found, change)
	}
}

func readDefaultACL(s reading.Side) *defaultACL {
	found := defaultACL{s.Text("id"), s.Raw(defaultACLAttribute).Text()}
	if s.Type == defaultACLType {
		found = defaultACL{s.Raw("vpc_id").Text(), s.Text("id")}
		if !s.Raw(defaultACLAttribute).Known() {
			found.vpc = s.ID(vpcTypes, defaultACLAttribute)
		}
	}
	if found.vpc == "" || found.id == "" {
		return nil
	}
	return &found
}

func addACLRule(listing *Listing[aclRule], rd *reading.Reader, get func(...string) val.Value, number, action string) {
	if get("ipv6_cidr_block").Set() && get("ipv6_cidr_block").Data != "" {
		return
	}
	rule := aclRule{allows: get(action).Text() == "allow"}
	from, _ := get("from_port").Int() // absent for all protocols
	to, _ := get("to_port").Int()
	rule.number, _ = get(number).Int()
	rule.Permission = NewPermission(get("protocol").Text(), from, to, rd.Text(get("cidr_block")))
	if slices.ContainsFunc([]string{number, action, "protocol", "from_port", "to_port"}, func(argument string) bool {
		return !get(argument).Known()
	}) {
		listing.Partial = true
		return
	}
	listing.Items = append(listing.Items, rule)
}

// acls joins the network ACLs of a run.
type acls struct {
	rules    *ledger[aclRule]
	bySubnet map[string][]membership
	defaults map[string]string
	// hasStrays is true when the apply gives an ACL to some subnet that is not known.
	hasStrays bool
	rulings   map[question]ruling
}

type membership struct {
	acl string
	*entry[guarded]
}

func newACLs(run fact.Run) *acls {
	a := &acls{
		rules: newLedger(fact.Everywhere[Listing[aclRule]](run)), bySubnet: map[string][]membership{},
		defaults: map[string]string{}, rulings: map[question]ruling{},
	}
	for _, own := range a.rules.lists {
		slices.SortStableFunc(own.entries, func(x, y *entry[aclRule]) int { return x.item.number - y.item.number })
	}
	for acl, own := range newLedger(fact.Everywhere[Listing[guarded]](run)).lists {
		a.hasStrays = a.hasStrays || own.mayGrow
		for _, e := range own.entries {
			a.bySubnet[string(e.item)] = append(a.bySubnet[string(e.item)], membership{acl, e})
		}
	}
	for _, memberships := range a.bySubnet {
		slices.SortFunc(memberships, func(x, y membership) int { return cmp.Compare(x.acl, y.acl) })
	}
	for _, change := range fact.Everywhere[defaultACL](run) {
		found := cmp.Or(change.After, change.Before)
		a.defaults[found.vpc] = found.id
	}
	return a
}

// question asks a list of an ACL about one kind of packet. The peer is not valid when its range is out of sight.
type question struct {
	list string
	when moment
	service
	peer netip.Prefix
}

// ruling is the answer, with the rule that gives it, if one does.
type ruling struct {
	fact.Answer
	by *entry[aclRule]
	// isOpen is true when the doubt comes from what the apply has yet to settle.
	isOpen bool
}

var internet = netip.MustParsePrefix("0.0.0.0/0")

// decide tries the rules in the order of their numbers, as EC2 does. What none allows is refused.
func (a *acls) decide(q question) ruling {
	if known, isAsked := a.rulings[q]; isAsked {
		return known
	}
	entries, complete := a.rules.at(q.list, q.when)
	found, mayAllow, mayDeny := ruling{isOpen: a.rules.mayGrow(q.list)}, !complete, false
	for _, e := range entries {
		fits := reaches(e.item, q.peer)
		if !e.item.carries(q.service) || fits == fact.No {
			continue
		}
		found.isOpen = found.isOpen || e.item.Peer == ""
		if !mayDeny { // or an earlier denial stays the one to blame
			found.by = e
		}
		if fits == fact.Yes {
			found.Answer = fact.AnswerOf(e.item.allows)
			break
		}
		mayAllow, mayDeny = mayAllow || e.item.allows, mayDeny || !e.item.allows
	}
	if found.Answer == fact.Yes && mayDeny || found.Answer == fact.No && mayAllow {
		found.Answer = fact.Maybe
	}
	a.rulings[q] = found
	return found
}

// reaches says whether a rule's range takes in a peer. One that refuses a few addresses leaves a peer be.
func reaches(rule aclRule, peer netip.Prefix) fact.Answer {
	const smallestSubnet = 28
	switch cidr := RangeOf(rule.Peer); {
	case cidr == internet:
		return fact.Yes
	case !cidr.IsValid():
		return fact.Maybe
	case peer == internet && cidr.Addr().IsPrivate():
		return fact.No
	case !rule.allows && (peer == internet || !peer.IsValid() || cidr.Bits() > smallestSubnet):
		return fact.No
	default:
		return spans(cidr, peer)
	}
}
