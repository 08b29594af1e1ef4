package live

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/eksgate/eksgate/internal/domain"
	"github.com/eksgate/eksgate/internal/domain/network"
	"github.com/eksgate/eksgate/internal/eks"
)

// readNetwork takes all of the cluster's VPC or none of it, since a missing endpoint would close a flow.
func (s *surveyor) readNetwork(ctx context.Context, found *domain.Inventory) {
	vpc := aws.ToString(valueOf(s.cluster.ResourcesVpcConfig).VpcId)
	if vpc == "" {
		return
	}
	client, inVPC := ec2.NewFromConfig(s.in(s.ref.Region)), []types.Filter{{Name: aws.String("vpc-id"), Values: []string{vpc}}}
	parts := inParallel([]func() (*domain.Inventory, error){
		listInto(ctx, s.calls, addGroup, ec2.NewDescribeSecurityGroupsPaginator(client, &ec2.DescribeSecurityGroupsInput{Filters: inVPC}),
			func(page *ec2.DescribeSecurityGroupsOutput) []types.SecurityGroup { return page.SecurityGroups }),
		listInto(ctx, s.calls, addSubnet, ec2.NewDescribeSubnetsPaginator(client, &ec2.DescribeSubnetsInput{Filters: inVPC}),
			func(page *ec2.DescribeSubnetsOutput) []types.Subnet { return page.Subnets }),
		listInto(ctx, s.calls, addTable, ec2.NewDescribeRouteTablesPaginator(client, &ec2.DescribeRouteTablesInput{Filters: inVPC}),
			func(page *ec2.DescribeRouteTablesOutput) []types.RouteTable { return page.RouteTables }),
		listInto(ctx, s.calls, addNAT, ec2.NewDescribeNatGatewaysPaginator(client, &ec2.DescribeNatGatewaysInput{Filter: inVPC}),
			func(page *ec2.DescribeNatGatewaysOutput) []types.NatGateway { return page.NatGateways }),
		listInto(ctx, s.calls, addEndpoint, ec2.NewDescribeVpcEndpointsPaginator(client, &ec2.DescribeVpcEndpointsInput{Filters: inVPC}),
			func(page *ec2.DescribeVpcEndpointsOutput) []types.VpcEndpoint { return page.VpcEndpoints }),
	}, func(read func() (*domain.Inventory, error)) (*domain.Inventory, error) { return read() })
	if i := slices.IndexFunc(parts, func(part result[*domain.Inventory]) bool { return part.err != nil }); i >= 0 {
		recordUnread(found, s.ref, eks.LiveNetwork, "the security groups and routes", parts[i].err)
		return
	}
	for _, part := range parts {
		found.Merge(part.value)
	}
}

func listInto[Page, Item any](ctx context.Context, p *pacer, add func(*domain.Inventory, Item), pages paginator[Page, ec2.Options], itemsOf func(Page) []Item) func() (*domain.Inventory, error) {
	return func() (*domain.Inventory, error) {
		items, err := list(ctx, p, pages, itemsOf)
		found := &domain.Inventory{}
		for _, item := range items {
			add(found, item)
		}
		return found, err
	}
}

func addGroup(found *domain.Inventory, group types.SecurityGroup) {
	var tags []string
	for _, tag := range group.Tags {
		tags = append(tags, aws.ToString(tag.Key))
	}
	id := aws.ToString(group.GroupId)
	domain.Add(found, seen(network.Group{ID: id, Clusters: network.ClustersTagged(tags)}))
	for direction, rules := range map[eks.Part][]types.IpPermission{eks.Ingress: group.IpPermissions, eks.Egress: group.IpPermissionsEgress} {
		listing := network.Listing[network.Permission]{Owner: network.RulesOf(id, direction), Whole: true}
		for _, rule := range rules {
			for _, peer := range peersOf(rule) {
				listing.Items = append(listing.Items, network.NewPermission(aws.ToString(rule.IpProtocol), int(aws.ToInt32(rule.FromPort)), int(aws.ToInt32(rule.ToPort)), aws.ToString(peer)))
			}
		}
		domain.Add(found, seen(listing))
	}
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

func addSubnet(found *domain.Inventory, subnet types.Subnet) {
	fact := network.Subnet{
		ID: aws.ToString(subnet.SubnetId), Zone: aws.ToString(subnet.AvailabilityZone), ZoneID: aws.ToString(subnet.AvailabilityZoneId),
		VPC: aws.ToString(subnet.VpcId), IPv4: network.RangeOf(aws.ToString(subnet.CidrBlock)), PublicIPs: aws.ToBool(subnet.MapPublicIpOnLaunch),
	}
	for _, block := range subnet.Ipv6CidrBlockAssociationSet {
		fact.IPv6 = network.RangeOf(aws.ToString(block.Ipv6CidrBlock))
	}
	domain.Add(found, seen(fact))
}

func addTable(found *domain.Inventory, table types.RouteTable) {
	listing := network.Listing[network.Route]{Owner: aws.ToString(table.RouteTableId), Whole: true}
	for _, route := range table.Routes {
		gateway, fact := aws.ToString(route.GatewayId), network.Route{Destination: aws.ToString(cmp.Or(route.DestinationCidrBlock, route.DestinationIpv6CidrBlock, route.DestinationPrefixListId))}
		switch toGatewayEndpoint := route.DestinationPrefixListId != nil && strings.HasPrefix(gateway, "vpce-"); {
		case gateway == "local" || toGatewayEndpoint || route.State == types.RouteStateBlackhole:
			continue
		case route.NatGatewayId != nil:
			fact.Kind, fact.Target = network.ToNAT, *route.NatGatewayId
		case route.VpcPeeringConnectionId != nil:
			fact.Kind = network.ToPeer
		case route.Origin == types.RouteOriginEnableVgwRoutePropagation:
			fact.Kind, fact.Target = network.Propagated, gateway
		case strings.HasPrefix(gateway, "igw-"):
			fact.Kind, fact.Target = network.ToInternet, gateway
		}
		listing.Items = append(listing.Items, fact)
	}
	domain.Add(found, seen(listing))
	for _, association := range table.Associations {
		if aws.ToBool(association.Main) {
			association.SubnetId = table.VpcId
		}
		if association.SubnetId != nil {
			domain.Add(found, seen(network.Association{Subject: *association.SubnetId, Table: listing.Owner}))
		}
	}
}

func addNAT(found *domain.Inventory, gateway types.NatGateway) {
	fact := network.NAT{ID: aws.ToString(gateway.NatGatewayId), Subnet: aws.ToString(gateway.SubnetId), IsPrivate: gateway.ConnectivityType == types.ConnectivityTypePrivate}
	for _, address := range gateway.NatGatewayAddresses {
		if address.PublicIp != nil {
			fact.PublicIPs = append(fact.PublicIPs, *address.PublicIp)
		}
	}
	domain.Add(found, seen(fact))
}

func addEndpoint(found *domain.Inventory, endpoint types.VpcEndpoint) {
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
	domain.Add(found, seen(listing))
	domain.Add(found, seen(network.Endpoint{
		ID: listing.Owner, VPC: aws.ToString(endpoint.VpcId), Service: network.ServiceOf(aws.ToString(endpoint.ServiceName)),
		IsGateway: endpoint.VpcEndpointType != types.VpcEndpointTypeInterface, PrivateDNS: aws.ToBool(endpoint.PrivateDnsEnabled),
	}))
}

// templateGroups returns the security groups that one version of a launch template names.
func (s *surveyor) templateGroups(ctx context.Context, id, version *string) (domain.IDs, error) {
	input := &ec2.DescribeLaunchTemplateVersionsInput{LaunchTemplateId: id, Versions: []string{cmp.Or(aws.ToString(version), "$Default")}}
	out, err := call(ctx, s.calls, ec2.NewFromConfig(s.in(s.ref.Region)).DescribeLaunchTemplateVersions, input)
	if err != nil || len(out.LaunchTemplateVersions) != 1 {
		return domain.IDs{Partial: true}, cmp.Or(err, errEmptyAnswer)
	}
	data := valueOf(out.LaunchTemplateVersions[0].LaunchTemplateData)
	groups := domain.IDs{List: data.SecurityGroupIds}
	if len(data.NetworkInterfaces) > 0 {
		groups.List = append(groups.List, data.NetworkInterfaces[0].Groups...)
	}
	return groups, nil
}
