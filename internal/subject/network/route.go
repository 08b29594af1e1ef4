package network

import (
	"cmp"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// Route is one route of a table.
type Route struct {
	// Destination is a CIDR or the ID of a prefix list. It is empty when that is not known.
	Destination string
	Kind        TargetKind
	// Target is the ID of a NAT, internet or propagating gateway, if that is known.
	Target string
}

// TargetKind is what a route leads to.
type TargetKind int

// The kinds of target. Beyond stands for whatever leads out of sight: a transit gateway, a VPN or a firewall.
const (
	Beyond TargetKind = iota
	ToNAT
	ToInternet
	ToPeer
	// Propagated is a route that a virtual private gateway announces.
	Propagated
)

// Propagation stands for all that a virtual private gateway may announce to a table. No plan shows those routes.
func Propagation(gateway string) Route { return Route{Kind: Propagated, Target: gateway} }

// Association ties a subnet to its route table, or a VPC to its main one.
type Association struct{ Subject, Table string }

// NAT is a NAT gateway.
type NAT struct {
	ID string
	// Subnet is empty for a regional one, and when it is not known.
	Subnet    string
	PublicIPs []string
	// IsPrivate is true for one that leads to other networks, and IsFresh when the apply allocates it an address.
	IsPrivate, IsFresh bool
}

type internetGateway struct{ id string }

var (
	vpcTypes     = []string{"aws_vpc"}
	subnetTypes  = []string{"aws_subnet"}
	tableTypes   = []string{"aws_route_table"}
	natTypes     = []string{"aws_nat_gateway"}
	gatewayTypes = []string{"aws_internet_gateway"}

	predictMainTable = reading.PredictText(func(s reading.Side) string { return "(main table of " + s.StandIn() + ")" })
)

func readRoutes(rd *reading.Reader) {
	reading.Record(rd, rd.Managed("aws_route_table", "aws_default_route_table"), readTable)
	reading.Record(rd, rd.Managed("aws_route"), readRoute)
	reading.Record(rd, rd.Managed("aws_vpn_gateway_route_propagation"), func(s reading.Side) *Listing[Route] {
		route := Propagation(s.Text("vpn_gateway_id"))
		return &Listing[Route]{Owner: s.ID(tableTypes, "route_table_id"), Items: []Route{route}}
	})
	reading.Record(rd, rd.Managed("aws_route_table_association"), func(s reading.Side) *Association {
		if s.IsUnset("subnet_id") {
			return nil
		}
		return &Association{s.ID(subnetTypes, "subnet_id"), s.ID(tableTypes, "route_table_id")}
	})
	reading.Record(rd, rd.All(vpcTypes...), func(s reading.Side) *Association {
		if s.Text("id") == "" || len(rd.Managed("aws_main_route_table_association")) > 0 {
			return nil
		}
		return &Association{s.Text("id"), s.Text("main_route_table_id")}
	})
	reading.Record(rd, rd.Managed("aws_main_route_table_association"), func(s reading.Side) *Association {
		return &Association{s.ID(vpcTypes, "vpc_id"), s.ID(tableTypes, "route_table_id")}
	})
	reading.Record(rd, rd.Managed(gatewayTypes...), func(s reading.Side) *internetGateway {
		return &internetGateway{s.Text("id")}
	})
	reading.Record(rd, rd.Managed(natTypes...), readNAT)
}

func readTable(s reading.Side) *Listing[Route] {
	id := s.Text("id")
	if s.Type == "aws_default_route_table" {
		id = s.Text("default_route_table_id")
	}
	blocks, written := inline(s, "route")
	// The main table is also the VPC's, so nothing says that these are all its routes.
	listing := &Listing[Route]{
		Owner: id, Whole: len(blocks.Items()) > 0 || s.Type == "aws_route_table", Partial: blocks.Unknown == true,
		Written: written,
	}
	for _, block := range blocks.Items() {
		route := Route{Destination: destinationOf(s, block, "cidr_block", "ipv6_cidr_block")}
		nat, gateway := block.Get("nat_gateway_id"), block.Get("gateway_id")
		peer := block.Get("vpc_peering_connection_id")
		switch {
		case nat.Text() != "" || !nat.Known():
			route.Kind, route.Target = ToNAT, s.Reader.Text(nat)
		case peer.Text() != "" || !peer.Known():
			route.Kind = ToPeer
		case gateway.Known():
			route = throughGateway(route, s.Reader.Text(gateway))
		case s.Trace(reading.Wanted{Types: gatewayTypes, InSight: true}, "route").Resource != nil:
			route.Kind = ToInternet
		}
		if gateway.Text() != "local" && hasTarget(block) {
			listing.Items = append(listing.Items, route)
		}
	}
	if !s.IsUnset("propagating_vgws") {
		for _, gateway := range peersIn(s, s.Value("propagating_vgws")) {
			listing.Items = append(listing.Items, Propagation(gateway))
		}
	}
	return listing
}

// hasTarget is false for a route that leads nowhere, which the provider notices only during the apply.
func hasTarget(route val.Value) bool {
	return !route.Known() || slices.ContainsFunc(route.Keys(), func(argument string) bool {
		isDestination := strings.HasSuffix(argument, "cidr_block") || argument == "destination_prefix_list_id"
		return !isDestination && route.Get(argument).Text() != ""
	})
}

func destinationOf(s reading.Side, route val.Value, ipv4, ipv6 string) string {
	return s.Reader.Text(val.Value{
		Data: cmp.Or(route.Get(ipv4).Text(), route.Get(ipv6).Text(),
			route.Get("destination_prefix_list_id").Text()),
		Sensitive: route.Secret(),
	})
}

// throughGateway tells an internet gateway from a VPN's, which the same argument takes.
func throughGateway(route Route, id string) Route {
	if strings.HasPrefix(id, "igw-") || fact.IsStandIn(id) {
		route.Kind, route.Target = ToInternet, id
	}
	return route
}

func readRoute(s reading.Side) *Listing[Route] {
	for _, argument := range s.Raw().Keys() {
		s.Attend(argument) // each is a destination or a target, and a target that is not named below leads out of sight
	}
	route := Route{Destination: destinationOf(s, s.Raw(), "destination_cidr_block", "destination_ipv6_cidr_block")}
	switch {
	case !s.IsUnset("nat_gateway_id"):
		route.Kind, route.Target = ToNAT, s.ID(natTypes, "nat_gateway_id")
	case !s.IsUnset("vpc_peering_connection_id"):
		route.Kind = ToPeer
	case s.Raw("gateway_id").Text() == "local":
		return nil
	case !s.IsUnset("gateway_id"):
		route = throughGateway(route, s.ID(gatewayTypes, "gateway_id"))
	}
	return &Listing[Route]{Owner: s.ID(tableTypes, "route_table_id"), Items: []Route{route}}
}

func readNAT(s reading.Side) *NAT {
	nat := &NAT{ID: s.Text("id"), IsPrivate: s.Text("connectivity_type") == "private"}
	if !cluster.IsRegional(s) {
		nat.Subnet = s.ID(subnetTypes, "subnet_id")
	}
	nat.PublicIPs, nat.IsFresh = cluster.PublicIPsOf(s)
	return nat
}
