package live

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/teardown"
	"github.com/eksgate/eksgate/internal/subject/uses"
)

// maxFilterValues is how many EC2 takes in one request.
const maxFilterValues = 200

// interfaceQuery asks one account and region for the interfaces in some subnets, or in some security groups.
type interfaceQuery struct{ account, region, filter string }

var interfaceFilters = map[uses.Kind]string{uses.Subnet: "subnet-id", uses.SecurityGroup: "group-id"}

// readInterfaces finds what is in the subnets and security groups that the plans destroy. A load balancer shows in the
// description of its interfaces, so this needs no right on load balancers.
func (f *fleet) readInterfaces(ctx context.Context, found *fact.Inventory) {
	var queries []interfaceQuery
	ids := map[interfaceQuery][]string{}
	for _, one := range f.Doomed {
		q := interfaceQuery{
			cmp.Or(one.Place.Account, f.home.caller.Account), cmp.Or(one.Place.Region, f.home.config.Region),
			interfaceFilters[one.Kind],
		}
		if ids[q] = append(ids[q], one.ID); len(ids[q]) == 1 {
			queries = append(queries, q)
		}
	}
	var failure error
	for _, read := range inParallel(queries, func(q interfaceQuery) ([]types.NetworkInterface, error) {
		return f.listInterfaces(ctx, q, ids[q])
	}) {
		failure = cmp.Or(failure, read.err)
		for _, eni := range read.value {
			fact.Add(found, interfaceOf(eni))
		}
	}
	recordUnread(found, fact.ClusterRef{}, eks.LiveInterfaces, "the network interfaces in what is destroyed", failure)
}

func (f *fleet) listInterfaces(ctx context.Context, q interfaceQuery, ids []string) ([]types.NetworkInterface, error) {
	if f.home.skips(eks.LiveInterfaces) {
		return nil, errSkipped
	}
	if !regionName.MatchString(q.region) {
		return nil, fmt.Errorf("%q is not an AWS region", q.region)
	}
	a, err := f.account(ctx, q.account)
	if err != nil {
		return nil, err
	}
	var all []types.NetworkInterface
	for some := range slices.Chunk(ids, maxFilterValues) {
		pages := ec2.NewDescribeNetworkInterfacesPaginator(ec2.NewFromConfig(a.in(q.region)),
			&ec2.DescribeNetworkInterfacesInput{
				Filters: []types.Filter{{Name: &q.filter, Values: some}}, MaxResults: aws.Int32(1000),
			})
		listed, err := list(ctx, a.pacerIn(q.region), pages,
			func(page *ec2.DescribeNetworkInterfacesOutput) []types.NetworkInterface {
				return page.NetworkInterfaces
			})
		if all = append(all, listed...); err != nil {
			return all, err
		}
	}
	return all, nil
}

func interfaceOf(eni types.NetworkInterface) teardown.Interface {
	read := teardown.Interface{
		ID: aws.ToString(eni.NetworkInterfaceId), In: []string{aws.ToString(eni.SubnetId)},
		Type: string(eni.InterfaceType), Description: aws.ToString(eni.Description),
		Instance:   aws.ToString(valueOf(eni.Attachment).InstanceId),
		IsDetached: eni.Status == types.NetworkInterfaceStatusAvailable, Tags: map[string]string{},
	}
	for _, group := range eni.Groups {
		read.In = append(read.In, aws.ToString(group.GroupId))
	}
	for _, tag := range eni.TagSet {
		read.Tags[aws.ToString(tag.Key)] = aws.ToString(tag.Value)
	}
	return read
}

// doomed finds the subnets and security groups that a plan destroys.
func doomed(s scope) (resources []eks.Resource) {
	for _, one := range fact.All[teardown.Doomed](s.plan) {
		resources = append(resources, one.Resource)
	}
	return resources
}
