package cluster

import (
	"slices"
	"strconv"

	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/reading"
)

var eipTypes = []string{"aws_eip"}

// natAddress is a public address of a NAT gateway.
type natAddress struct{ vpc, address string }

func readNATAddresses(rd *reading.Reader) {
	for _, r := range rd.All("aws_nat_gateway") {
		if !r.Remains() {
			continue
		}
		s := rd.After(r)
		vpc := s.Text("vpc_id")
		if subnet := s.Linked(subnetTypes, "subnet_id"); subnet != nil {
			vpc = s.Like(subnet).Text("vpc_id")
		}
		addresses, _ := PublicIPsOf(s)
		for _, address := range addresses {
			fact.Add(rd.Found, natAddress{vpc, address})
		}
	}
}

// IsRegional reports whether a NAT gateway spans the zones of its VPC, and so lives in no subnet.
func IsRegional(nat reading.Side) bool { return nat.Text("availability_mode") == "regional" }

// PublicIPsOf returns the known addresses of a NAT gateway, and whether the apply allocates it others.
func PublicIPsOf(nat reading.Side) (known []string, getsFresh bool) {
	known = []string{nat.Text("public_ip")}
	for _, address := range nat.Raw("regional_nat_gateway_address").Items() {
		known = append(known, nat.Reader.Text(address.Get("public_ip")))
	}
	zones := nat.Raw("availability_zone_address")
	awsPicksThem := IsRegional(nat) && zones.Known() && len(zones.Items()) == 0
	getsFresh = awsPicksThem && nat.IsAfter && nat.Action.Adds()
	for _, r := range elasticIPsOf(nat) {
		switch eip := nat.Like(r); {
		case eip.Text("public_ip") != "":
			known = append(known, eip.Text("public_ip"))
		case eip.Text("address") != "":
			known = append(known, eip.Text("address"))
		case r.Action.Adds() && eip.IsUnset("public_ipv4_pool"):
			getsFresh = true
		}
	}
	known = slices.DeleteFunc(known, func(address string) bool { return address == "" })
	return slices.Compact(slices.Sorted(slices.Values(known))), getsFresh
}

// elasticIPsOf finds those of the gateway's addresses that are resources, and that it does not show itself.
func elasticIPsOf(nat reading.Side) []*planparse.Resource {
	var found []*planparse.Resource
	if nat.Text("public_ip") == "" && !IsRegional(nat) {
		found = append(found, nat.Linked(eipTypes, "allocation_id"))
	}
	ids := nat.IDs(eipTypes, "secondary_allocation_ids").List
	for i := range nat.Raw("availability_zone_address").Items() {
		ids = append(ids, nat.IDs(eipTypes, "availability_zone_address", strconv.Itoa(i), "allocation_ids").List...)
	}
	for _, id := range ids {
		found = append(found, nat.Reader.Named(nat.IsAfter, eipTypes, id))
	}
	return slices.DeleteFunc(found, func(r *planparse.Resource) bool { return r == nil })
}
