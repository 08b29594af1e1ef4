package live

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/eksgate/eksgate/internal/domain"
	"github.com/eksgate/eksgate/internal/domain/domaintest"
	"github.com/eksgate/eksgate/internal/domain/network"
)

// A plan takes a route away only if both spell it alike.
func TestRoutesAreSpelledAsAPlanHasThem(t *testing.T) {
	found := &domain.Inventory{}
	addTable(found, types.RouteTable{Routes: []types.Route{
		{DestinationCidrBlock: aws.String("10.90.0.0/24"), VpcPeeringConnectionId: aws.String("pcx-1")},
		{
			DestinationCidrBlock: aws.String("0.0.0.0/0"), GatewayId: aws.String("vgw-1"),
			Origin: types.RouteOriginEnableVgwRoutePropagation,
		},
	}})
	domaintest.Equal(t, "routes", domain.Objects[network.Listing[network.Route]](found)[0].Before.Items, []network.Route{
		{Destination: "10.90.0.0/24", Kind: network.ToPeer},
		{Destination: "0.0.0.0/0", Kind: network.Propagated, Target: "vgw-1"},
	})
}

func TestEveryAddressOfANATGatewayIsRead(t *testing.T) {
	found := &domain.Inventory{}
	addNAT(found, types.NatGateway{NatGatewayAddresses: []types.NatGatewayAddress{
		{PublicIp: aws.String("198.51.100.1")}, {PublicIp: aws.String("198.51.100.2")},
	}})
	got := domain.Objects[network.NAT](found)[0].Before.PublicIPs
	domaintest.Equal(t, "addresses", got, []string{"198.51.100.1", "198.51.100.2"})
}
