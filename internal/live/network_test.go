package live

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/network"
	"github.com/eksgate/eksgate/internal/subject/subjecttest"
)

// A plan takes a route away only if both spell it alike.
func TestRoutesAreSpelledAsAPlanHasThem(t *testing.T) {
	found := &fact.Inventory{}
	addTable(found, types.RouteTable{Routes: []types.Route{
		{DestinationCidrBlock: aws.String("10.90.0.0/24"), VpcPeeringConnectionId: aws.String("pcx-1")},
		{
			DestinationCidrBlock: aws.String("0.0.0.0/0"), GatewayId: aws.String("vgw-1"),
			Origin: types.RouteOriginEnableVgwRoutePropagation,
		},
	}})
	subjecttest.Equal(t, "routes", fact.Objects[network.Listing[network.Route]](found)[0].Before.Items, []network.Route{
		{Destination: "10.90.0.0/24", Kind: network.ToPeer},
		{Destination: "0.0.0.0/0", Kind: network.Propagated, Target: "vgw-1"},
	})
}

func TestEveryAddressOfANATGatewayIsRead(t *testing.T) {
	found := &fact.Inventory{}
	addNAT(found, types.NatGateway{NatGatewayAddresses: []types.NatGatewayAddress{
		{PublicIp: aws.String("198.51.100.1")}, {PublicIp: aws.String("198.51.100.2")},
	}})
	got := fact.Objects[network.NAT](found)[0].Before.PublicIPs
	subjecttest.Equal(t, "addresses", got, []string{"198.51.100.1", "198.51.100.2"})
}
