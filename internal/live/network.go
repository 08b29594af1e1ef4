package live

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/impact"
	"github.com/eksgate/eksgate/internal/subject/network"
)

// readNetwork takes all of the cluster's VPC or none of it, since a missing endpoint would close a flow.
func (s *surveyor) readNetwork(ctx context.Context, found *fact.Inventory) {
	vpc := aws.ToString(valueOf(s.cluster.ResourcesVpcConfig).VpcId)
	if vpc == "" {
		return
	}
	client := ec2.NewFromConfig(s.in(s.ref.Region))
	inVPC := []types.Filter{{Name: aws.String("vpc-id"), Values: []string{vpc}}}
	parts := inParallel([]func() (*fact.Inventory, error){
		listInto(ctx, s.calls, addGroup,
			ec2.NewDescribeSecurityGroupsPaginator(client, &ec2.DescribeSecurityGroupsInput{Filters: inVPC}),
			func(page *ec2.DescribeSecurityGroupsOutput) []types.SecurityGroup { return page.SecurityGroups }),
		listInto(ctx, s.calls, addSubnet,
			ec2.NewDescribeSubnetsPaginator(client, &ec2.DescribeSubnetsInput{Filters: inVPC}),
			func(page *ec2.DescribeSubnetsOutput) []types.Subnet { return page.Subnets }),
		listInto(ctx, s.calls, addTable,
			ec2.NewDescribeRouteTablesPaginator(client, &ec2.DescribeRouteTablesInput{Filters: inVPC}),
			func(page *ec2.DescribeRouteTablesOutput) []types.RouteTable { return page.RouteTables }),
		listInto(ctx, s.calls, addNAT,
			ec2.NewDescribeNatGatewaysPaginator(client, &ec2.DescribeNatGatewaysInput{Filter: inVPC}),
			func(page *ec2.DescribeNatGatewaysOutput) []types.NatGateway { return page.NatGateways }),
		listInto(ctx, s.calls, addEndpoint,
			ec2.NewDescribeVpcEndpointsPaginator(client, &ec2.DescribeVpcEndpointsInput{Filters: inVPC}),
			func(page *ec2.DescribeVpcEndpointsOutput) []types.VpcEndpoint { return page.VpcEndpoints }),
	}, func(read func() (*fact.Inventory, error)) (*fact.Inventory, error) { return read() })
	if i := slices.IndexFunc(parts, func(part result[*fact.Inventory]) bool { return part.err != nil }); i >= 0 {
		recordUnread(found, s.ref, eks.LiveNetwork, "the security groups and routes", parts[i].err)
		return
	}
	for _, part := range parts {
		found.Merge(part.value)
	}
}

func listInto[Page, Item any](
	ctx context.Context, p *pacer, add func(*fact.Inventory, Item), pages paginator[Page, ec2.Options],
	itemsOf func(Page) []Item,
) func() (*fact.Inventory, error) {
	return func() (*fact.Inventory, error) {
		items, err := list(ctx, p, pages, itemsOf)
		found := &fact.Inventory{}
		for _, item := range items {
			add(found, item)
		}
		return found, err
	}
}

func addGroup(found *fact.Inventory, group types.SecurityGroup) {
	id := aws.ToString(group.GroupId)
	fact.Add(found, seen(network.Group{
		ID: id, VPC: aws.ToString(group.VpcId), Clusters: network.ClustersTagged(addTags(found, id, group.Tags)),
	}))
	for direction, rules := range map[eks.Part][]types.IpPermission{
		eks.Ingress: group.IpPermissions, eks.Egress: group.IpPermissionsEgress,
	} {
		listing := network.Listing[network.Permission]{Owner: network.RulesOf(id, direction), Whole: true}
		for _, rule := range rules {
			for _, peer := range peersOf(rule) {
				listing.Items = append(listing.Items, network.NewPermission(aws.ToString(rule.IpProtocol),
					int(aws.ToInt32(rule.FromPort)), int(aws.ToInt32(rule.ToPort)), aws.ToString(peer)))
			}
		}
		fact.Add(found, seen(listing))
	}
}

// addTags returns their keys.
func addTags(found *fact.Inventory, id string, tags []types.Tag) (keys []string) {
	listing := network.Listing[network.Tag]{Owner: id, Whole: true}
	for _, tag := range tags {
		keys = append(keys, aws.ToString(tag.Key))
		listing.Items = append(listing.Items, network.Tag{Key: aws.ToString(tag.Key), Value: aws.ToString(tag.Value)})
	}
	fact.Add(found, seen(listing))
	return keys
}

func peersOf(rule types.IpPermission) (peers []*string) {
	for _, peer := range rule.IpRanges {
		peers = append(peers, peer.CidrIp)
	}
	for _, peer := range rule.Ipv6Ranges {
		peers = append(peers, peer.CidrIpv6)
	}
	for _, peer := range rule.PrefixListIds {
		peers = append(peers, peer.PrefixListId)
	}
	for _, peer := range rule.UserIdGroupPairs {
		peers = append(peers, peer.GroupId)
	}
	return peers
}

func addSubnet(found *fact.Inventory, subnet types.Subnet) {
	object := network.Subnet{
		ID: aws.ToString(subnet.SubnetId), Zone: aws.ToString(subnet.AvailabilityZone),
		ZoneID: aws.ToString(subnet.AvailabilityZoneId),
		VPC:    aws.ToString(subnet.VpcId), IPv4: network.RangeOf(aws.ToString(subnet.CidrBlock)),
		PublicIPs: aws.ToBool(subnet.MapPublicIpOnLaunch),
	}
	for _, block := range subnet.Ipv6CidrBlockAssociationSet {
		object.IPv6 = network.RangeOf(aws.ToString(block.Ipv6CidrBlock))
	}
	if free := subnet.AvailableIpAddressCount; free != nil && object.IPv4.IsValid() {
		fact.Add(found, impact.Room{Subnet: object.ID, Free: int(*free)})
	}
	addTags(found, object.ID, subnet.Tags)
	fact.Add(found, seen(object))
}

func addTable(found *fact.Inventory, table types.RouteTable) {
	listing := network.Listing[network.Route]{Owner: aws.ToString(table.RouteTableId), Whole: true}
	for _, route := range table.Routes {
		gateway := aws.ToString(route.GatewayId)
		object := network.Route{
			Destination: aws.ToString(cmp.Or(route.DestinationCidrBlock, route.DestinationIpv6CidrBlock,
				route.DestinationPrefixListId)),
		}
		switch toGatewayEndpoint := route.DestinationPrefixListId != nil && strings.HasPrefix(gateway, "vpce-"); {
		case gateway == "local" || toGatewayEndpoint || route.State == types.RouteStateBlackhole:
			continue
		case route.NatGatewayId != nil:
			object.Kind, object.Target = network.ToNAT, *route.NatGatewayId
		case route.VpcPeeringConnectionId != nil:
			object.Kind = network.ToPeer
		case route.Origin == types.RouteOriginEnableVgwRoutePropagation:
			object.Kind, object.Target = network.Propagated, gateway
		case strings.HasPrefix(gateway, "igw-"):
			object.Kind, object.Target = network.ToInternet, gateway
		}
		listing.Items = append(listing.Items, object)
	}
	fact.Add(found, seen(listing))
	for _, association := range table.Associations {
		if aws.ToBool(association.Main) {
			association.SubnetId = table.VpcId
		}
		if association.SubnetId != nil {
			fact.Add(found, seen(network.Association{Subject: *association.SubnetId, Table: listing.Owner}))
		}
	}
}

func addNAT(found *fact.Inventory, gateway types.NatGateway) {
	object := network.NAT{
		ID: aws.ToString(gateway.NatGatewayId), Subnet: aws.ToString(gateway.SubnetId),
		IsPrivate: gateway.ConnectivityType == types.ConnectivityTypePrivate,
	}
	for _, address := range gateway.NatGatewayAddresses {
		if address.PublicIp != nil {
			object.PublicIPs = append(object.PublicIPs, *address.PublicIp)
		}
	}
	fact.Add(found, seen(object))
}

func addEndpoint(found *fact.Inventory, endpoint types.VpcEndpoint) {
	if strings.HasPrefix(strings.ToLower(string(endpoint.State)), "delet") {
		return
	}
	listing := network.Listing[network.Attached]{Owner: aws.ToString(endpoint.VpcEndpointId), Whole: true}
	for _, table := range endpoint.RouteTableIds {
		listing.Items = append(listing.Items, network.Attached(table))
	}
	for _, group := range endpoint.Groups {
		listing.Items = append(listing.Items, network.Attached(aws.ToString(group.GroupId)))
	}
	fact.Add(found, seen(listing))
	fact.Add(found, seen(network.Endpoint{
		ID: listing.Owner, VPC: aws.ToString(endpoint.VpcId),
		Service:    network.ServiceOf(aws.ToString(endpoint.ServiceName)),
		IsGateway:  endpoint.VpcEndpointType != types.VpcEndpointTypeInterface,
		PrivateDNS: aws.ToBool(endpoint.PrivateDnsEnabled),
	}))
}

// templateData returns the version of a launch template that a node group uses.
func (s *surveyor) templateData(ctx context.Context, id, version *string) (types.ResponseLaunchTemplateData, error) {
	input := &ec2.DescribeLaunchTemplateVersionsInput{
		LaunchTemplateId: id, Versions: []string{cmp.Or(aws.ToString(version), "$Default")},
	}
	out, err := call(ctx, s.calls, ec2.NewFromConfig(s.in(s.ref.Region)).DescribeLaunchTemplateVersions, input)
	if err != nil || len(out.LaunchTemplateVersions) != 1 {
		return types.ResponseLaunchTemplateData{}, cmp.Or(err, errEmptyAnswer)
	}
	return valueOf(out.LaunchTemplateVersions[0].LaunchTemplateData), nil
}

func groupsOf(data types.ResponseLaunchTemplateData) []string {
	if len(data.NetworkInterfaces) > 0 {
		return slices.Concat(data.SecurityGroupIds, data.NetworkInterfaces[0].Groups)
	}
	return data.SecurityGroupIds
}
