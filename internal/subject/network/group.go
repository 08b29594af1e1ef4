package network

import (
	"cmp"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// Group is a security group. Its rules are listings.
type Group struct {
	ID, VPC string
	// Clusters names the clusters whose tag it carries.
	Clusters []string
}

// Permission is a rule with one peer, which is how EC2 keeps and compares them.
type Permission struct {
	Protocol string
	From, To int
	// Peer is a CIDR, or the ID of a group or prefix list. It is empty when that is not known.
	Peer string
}

// prefixList is a managed prefix list whose entries are all in sight.
type prefixList struct {
	id    string
	cidrs []string
}

const (
	ingressRuleType = "aws_vpc_security_group_ingress_rule"
	egressRuleType  = "aws_vpc_security_group_egress_rule"
	anyProtocol     = "all"
	clusterTag      = "kubernetes.io/cluster/"
)

var (
	ruleTypes       = []string{"aws_security_group_rule", ingressRuleType, egressRuleType}
	prefixListTypes = []string{"aws_ec2_managed_prefix_list"}
)

// RulesOf names one of a group's two lists of rules. That of a group which is not known stands for any group's.
func RulesOf(group string, direction eks.Part) string { return string(direction) + " " + group }

// NewPermission spells a protocol in one way, and drops the ports where they do not count.
func NewPermission(protocol string, from, to int, peer string) Permission {
	protocol = strings.ToLower(protocol)
	protocol = cmp.Or(map[string]string{"-1": anyProtocol, "6": "tcp", "17": "udp", "1": "icmp"}[protocol], protocol)
	if protocol == anyProtocol {
		from, to = 0, 65535
	}
	return Permission{protocol, from, to, peer}
}

// ClustersTagged picks the names of clusters out of the keys of tags.
func ClustersTagged(keys []string) []string {
	var names []string
	for _, key := range keys {
		if name, ok := strings.CutPrefix(key, clusterTag); ok {
			names = append(names, name)
		}
	}
	return names
}

func readGroups(rd *reading.Reader) {
	groups := rd.Managed(cluster.GroupTypes...)
	reading.Record(rd, rd.All(cluster.GroupTypes...), func(s reading.Side) *Group {
		return &Group{
			ID: s.Text("id"), VPC: s.Peek("vpc_id").Text(),
			Clusters: ClustersTagged(append(s.Value("tags").Keys(), s.Raw("tags_all").Keys()...)),
		}
	})
	for _, direction := range []eks.Part{eks.Ingress, eks.Egress} {
		reading.Record(rd, groups, func(s reading.Side) *Listing[Permission] { return readInline(s, direction) })
	}
	rules := map[reading.Side]*Listing[Permission]{}
	reading.Record(rd, rd.Managed(ruleTypes...), func(s reading.Side) *Listing[Permission] {
		rules[s] = readRule(s)
		return rules[s]
	})
	readExclusiveLists(rd, rules)
	entriesChange := slices.ContainsFunc(rd.Managed("aws_ec2_managed_prefix_list_entry"),
		func(r *planparse.Resource) bool { return r.Action != op.None })
	reading.Record(rd, rd.Managed(prefixListTypes...), func(s reading.Side) *prefixList {
		if entriesChange || !s.Value("entry").Known() {
			return nil
		}
		list := &prefixList{id: s.Text("id")}
		for _, item := range s.Value("entry").Items() {
			list.cidrs = append(list.cidrs, item.Get("cidr").Text())
		}
		return list
	})
}

// inline returns the blocks of an attribute that the provider fills in when there are none. It reports whether the
// configuration has any: dropping the last of them changes nothing.
func inline(s reading.Side, attribute string) (blocks val.Value, written bool) {
	if !s.IsAfter {
		return s.Raw(attribute), s.Remains() && len(s.Raw(attribute).Items()) > 0 && s.Argument(attribute).Written
	}
	blocks = s.Value(attribute)
	if blocks.Unknown == true && s.IsUnset(attribute) {
		return val.Value{}, false
	}
	return blocks, len(blocks.Items()) > 0 && (s.Action.Adds() || s.Updates(attribute) || s.Argument(attribute).Written)
}

func readInline(s reading.Side, direction eks.Part) *Listing[Permission] {
	id := s.Text("id")
	if id == "" {
		return nil
	}
	blocks, written := inline(s, string(direction))
	listing := &Listing[Permission]{
		Owner: RulesOf(id, direction), Whole: true, Partial: blocks.Unknown == true, Written: written,
	}
	for _, block := range blocks.Items() {
		var peers []string
		for _, argument := range []string{"cidr_blocks", "ipv6_cidr_blocks", "prefix_list_ids", "security_groups"} {
			peers = append(peers, peersIn(s, block.Get(argument))...)
		}
		if block.Get("self").Data == true {
			peers = append(peers, id)
		}
		addPermissions(listing, block.Get("protocol"), block.Get("from_port"), block.Get("to_port"), peers)
	}
	return listing
}

func peersIn(s reading.Side, value val.Value) []string {
	peers := s.Reader.Texts(value)
	if !value.Known() {
		peers = append(peers, "")
	}
	return peers
}

func addPermissions(listing *Listing[Permission], protocol, fromPort, toPort val.Value, peers []string) {
	if !protocol.Known() || !fromPort.Known() || !toPort.Known() {
		listing.Partial = true
		return
	}
	from, _ := fromPort.Int() // absent for all protocols
	to, _ := toPort.Int()
	for _, peer := range peers {
		listing.Items = append(listing.Items, NewPermission(protocol.Text(), from, to, peer))
	}
}

// readRule reads a standalone rule of either kind. Its arguments for a peer exclude each other, but for prefix lists.
func readRule(s reading.Side) *Listing[Permission] {
	group := s.ID(cluster.GroupTypes, "security_group_id")
	direction := map[string]eks.Part{ingressRuleType: eks.Ingress, egressRuleType: eks.Egress}[s.Type]
	protocol := "ip_protocol"
	source := "referenced_security_group_id"
	ranges := []string{"cidr_ipv4", "cidr_ipv6", "prefix_list_id"}
	if direction == "" {
		direction = eks.Part(s.Text("type"))
		protocol, source, ranges = "protocol", "source_security_group_id", []string{"cidr_blocks", "ipv6_cidr_blocks"}
	}
	var peers []string
	for _, argument := range ranges {
		peers = append(peers, peersIn(s, s.Value(argument))...)
	}
	if s.Flag("self") {
		peers = append(peers, group)
	}
	prefixLists := peersIn(s, s.Value("prefix_list_ids"))
	switch {
	case len(peers) > 0:
	case len(prefixLists) == 0:
		peers = []string{withoutAccount(s.ID(cluster.GroupTypes, source))}
	case !s.IsUnset(source): // its references prove nothing here, since a module may pass a null through them
		peers = []string{withoutAccount(s.Text(source))}
	}
	peers = append(peers, prefixLists...)
	listing := &Listing[Permission]{Owner: RulesOf(group, direction)}
	addPermissions(listing, s.Value(protocol), s.Value("from_port"), s.Value("to_port"), peers)
	return listing
}

func withoutAccount(group string) string {
	if fact.IsStandIn(group) {
		return group
	}
	return reading.LastSegment(group)
}
