package network

import (
	"regexp"
	"strings"

	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/cluster"
)

// Endpoint is a VPC endpoint. The route tables of a gateway, or the security groups of an interface, are a listing.
type Endpoint struct {
	ID, VPC string
	// Service is as in ecr.api. It is empty when that is not known.
	Service string
	// IsGateway is true for one that a route leads to, and PrivateDNS for an interface that the service's name leads
	// to.
	IsGateway, PrivateDNS bool
	// Subnets are those of an interface. HasDefaultGroup is true for one that names no security group.
	Subnets         fact.IDs
	HasDefaultGroup bool
}

// Attached is a route table or a security group of an endpoint.
type Attached string

// serviceZone is a private zone that may lead the name of a service to an endpoint.
type serviceZone struct{}

var (
	endpointTypes = []string{"aws_vpc_endpoint"}
	servicePrefix = regexp.MustCompile(`^(cn\.)?com\.amazonaws\.[\w-]+\.`)
)

// ServiceOf shortens the name of an endpoint's service.
func ServiceOf(name string) string { return servicePrefix.ReplaceAllString(name, "") }

func readEndpoints(rd *reading.Reader) {
	reading.Record(rd, rd.Managed("aws_route53_zone", "aws_route53_zone_association"), readZone)
	isGateway := func(s reading.Side) bool { return s.Text("vpc_endpoint_type") != "Interface" }
	reading.Record(rd, rd.Managed(endpointTypes...), func(s reading.Side) *Endpoint {
		return &Endpoint{
			ID: s.Text("id"), VPC: s.ID(vpcTypes, "vpc_id"), Service: ServiceOf(s.Value("service_name").Text()),
			IsGateway: isGateway(s), PrivateDNS: s.Flag("private_dns_enabled"),
			Subnets: s.IDs(subnetTypes, "subnet_ids"), HasDefaultGroup: s.IsUnset("security_group_ids"),
		}
	})
	reading.Record(rd, rd.Managed(endpointTypes...), func(s reading.Side) *Listing[Attached] {
		types, argument := cluster.GroupTypes, "security_group_ids"
		if isGateway(s) {
			types, argument = tableTypes, "route_table_ids"
		}
		ids := fact.IDs{Partial: !isGateway(s)} // an interface without groups gets the VPC's default one
		if !s.IsUnset(argument) {
			ids = s.IDs(types, argument)
		}
		listing := &Listing[Attached]{Owner: s.Text("id"), Whole: true, Partial: ids.Partial}
		for _, id := range ids.List {
			listing.Items = append(listing.Items, Attached(id))
		}
		return listing
	})
	reading.Record(rd, rd.Managed("aws_vpc_endpoint_route_table_association",
		"aws_vpc_endpoint_security_group_association"), func(s reading.Side) *Listing[Attached] {
		id := s.ID(tableTypes, "route_table_id") + s.ID(cluster.GroupTypes, "security_group_id")
		return &Listing[Attached]{
			Owner: s.ID(endpointTypes, "vpc_endpoint_id"), Items: []Attached{Attached(id)}, Partial: id == "",
		}
	})
}

// readZone takes an association for that of such a zone, as it gives only the zone's ID.
func readZone(s reading.Side) *serviceZone {
	if name := s.Value("name"); name.Text() != "" && !strings.Contains(name.Text(), ".amazonaws.com") {
		return nil
	}
	return &serviceZone{}
}
