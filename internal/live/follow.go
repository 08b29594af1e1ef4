package live

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	awsiam "github.com/aws/aws-sdk-go-v2/service/iam"
	iamtypes "github.com/aws/aws-sdk-go-v2/service/iam/types"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/iam/authz"
	"github.com/eksgate/eksgate/internal/subject/uses"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// This file follows the links that a plan may lack: from a policy to its roles, from a role to the issuers that it
// trusts, and from a part of a network to its VPC.

// follow asks once about each object that some touches share, in the account and region of its change. What it is told
// goes to take. An account that cannot be read is left for the listing of its clusters to report.
func follow[Out any](
	ctx context.Context, s *searcher, touches []uses.Touch, part eks.LivePart, what string,
	ask func(*account, uses.Touch) (Out, error), take func(uses.Touch, Out),
) {
	var groups [][]uses.Touch
	position := map[uses.Object]int{}
	for _, t := range touches {
		if _, isKnown := position[t.Object]; !isKnown {
			position[t.Object], groups = len(groups), append(groups, nil)
		}
		groups[position[t.Object]] = append(groups[position[t.Object]], t)
	}
	var unsettled []uses.Touch
	var first error
	for i, read := range inParallel(groups, func(group []uses.Touch) (*Out, error) {
		a, err := s.account(ctx, cmp.Or(group[0].Account, group[0].Place.Account))
		if err != nil {
			return nil, nil //nolint:nilerr // see above
		}
		if a.skips(part) {
			return nil, errSkipped
		}
		out, err := ask(a, group[0])
		return &out, err
	}) {
		switch {
		case read.err == nil && read.value != nil:
			for _, t := range groups[i] {
				take(t, *read.value)
			}
		case read.err != nil && !isNotFound(read.err):
			unsettled, first = append(unsettled, groups[i]...), cmp.Or(first, read.err)
		}
	}
	s.Gaps = append(s.Gaps, gaps(fact.ClusterRef{}, part, what, first, unsettled)...)
}

func (s *searcher) followPolicies(ctx context.Context) {
	follow(ctx, s, s.touchesOf(uses.Policy), eks.LiveIAM, "the roles that have a policy",
		func(a *account, policy uses.Touch) ([]iamtypes.PolicyRole, error) {
			pages := awsiam.NewListEntitiesForPolicyPaginator(awsiam.NewFromConfig(a.config),
				&awsiam.ListEntitiesForPolicyInput{PolicyArn: &policy.Name, EntityFilter: iamtypes.EntityTypeRole})
			return list(ctx, a.pacerIn(global), pages,
				func(p *awsiam.ListEntitiesForPolicyOutput) []iamtypes.PolicyRole {
					return p.PolicyRoles
				})
		},
		func(policy uses.Touch, roles []iamtypes.PolicyRole) {
			for _, role := range roles {
				s.lead(policy, uses.Role, aws.ToString(role.RoleName))
				attached, _ := uses.Named(aws.ToString(role.RoleName), uses.Role, policy.Place)
				s.links = append(s.links, uses.Node{Links: []uses.Link{
					{To: attached, Relation: uses.PartOf}, {To: policy.Object, Relation: uses.Uses},
				}})
			}
		})
}

// roleRecord is what IAM shows of a role that helps to find its clusters.
type roleRecord struct {
	// usedIn is the region in which the role of a service was last used.
	usedIn string
	// barsPods is true when neither Pod Identity nor another role may assume it, so that no association can work.
	barsPods bool
}

func (s *searcher) followRoles(ctx context.Context) {
	s.roles = map[uses.Object]roleRecord{}
	follow(ctx, s, s.touchesOf(uses.Role), eks.LiveIAM, "the trust policies of roles",
		func(a *account, role uses.Touch) (iamtypes.Role, error) {
			if !principalName.MatchString(role.ID) {
				return iamtypes.Role{}, nil
			}
			out, err := call(ctx, a.pacerIn(global), awsiam.NewFromConfig(a.config).GetRole,
				&awsiam.GetRoleInput{RoleName: &role.ID})
			return valueOf(valueOf(out).Role), err
		},
		func(t uses.Touch, role iamtypes.Role) {
			text, _ := url.PathUnescape(aws.ToString(role.AssumeRolePolicyDocument)) // a damaged one trusts nobody
			trust := val.Value{Data: text}.Document()
			providers, _ := authz.Parties(trust, "Federated")
			for _, provider := range providers {
				s.lead(t, uses.Issuer, provider)
			}
			services, _ := authz.Parties(trust, "Service")
			others, _ := authz.Parties(trust, "AWS")
			record := roleRecord{barsPods: len(providers)+len(services) > 0 && len(others) == 0}
			for _, service := range services {
				name, _, _ := strings.Cut(service, ".")
				record.barsPods = record.barsPods && name != "pods"
				if slices.Contains([]string{"eks", "ec2", "eks-fargate-pods", "pods"}, name) {
					record.usedIn = aws.ToString(valueOf(role.RoleLastUsed).Region)
				}
			}
			s.roles[t.Object] = record
		})
}

// vpcLookup returns the VPC of the object with an ID, or nothing if there is no such object.
type vpcLookup func(context.Context, *pacer, *ec2.Client, string) ([]string, error)

func where(name, id string) []types.Filter {
	return []types.Filter{{Name: &name, Values: []string{id}}}
}

var vpcLookups = map[uses.Kind]vpcLookup{
	uses.Subnet: func(ctx context.Context, p *pacer, client *ec2.Client, id string) ([]string, error) {
		out, err := call(ctx, p, client.DescribeSubnets, &ec2.DescribeSubnetsInput{Filters: where("subnet-id", id)})
		return vpcsOf(valueOf(out).Subnets, func(s types.Subnet) *string { return s.VpcId }), err
	},
	uses.SecurityGroup: func(ctx context.Context, p *pacer, client *ec2.Client, id string) ([]string, error) {
		out, err := call(ctx, p, client.DescribeSecurityGroups,
			&ec2.DescribeSecurityGroupsInput{Filters: where("group-id", id)})
		return vpcsOf(valueOf(out).SecurityGroups, func(g types.SecurityGroup) *string { return g.VpcId }), err
	},
	uses.RouteTable: func(ctx context.Context, p *pacer, client *ec2.Client, id string) ([]string, error) {
		out, err := call(ctx, p, client.DescribeRouteTables,
			&ec2.DescribeRouteTablesInput{Filters: where("route-table-id", id)})
		return vpcsOf(valueOf(out).RouteTables, func(t types.RouteTable) *string { return t.VpcId }), err
	},
	uses.NATGateway: func(ctx context.Context, p *pacer, client *ec2.Client, id string) ([]string, error) {
		out, err := call(ctx, p, client.DescribeNatGateways,
			&ec2.DescribeNatGatewaysInput{Filter: where("nat-gateway-id", id)})
		return vpcsOf(valueOf(out).NatGateways, func(n types.NatGateway) *string { return n.VpcId }), err
	},
	uses.Endpoint: func(ctx context.Context, p *pacer, client *ec2.Client, id string) ([]string, error) {
		out, err := call(ctx, p, client.DescribeVpcEndpoints,
			&ec2.DescribeVpcEndpointsInput{Filters: where("vpc-endpoint-id", id)})
		return vpcsOf(valueOf(out).VpcEndpoints, func(e types.VpcEndpoint) *string { return e.VpcId }), err
	},
}

func vpcsOf[T any](items []T, vpcOf func(T) *string) (vpcs []string) {
	for _, item := range items {
		vpcs = append(vpcs, aws.ToString(vpcOf(item)))
	}
	return vpcs
}

// followNetworks asks only about the objects whose VPC no plan or state shows.
func (s *searcher) followNetworks(ctx context.Context) {
	for _, kind := range slices.Sorted(maps.Keys(vpcLookups)) {
		loose := slices.DeleteFunc(s.touchesOf(kind), func(t uses.Touch) bool { return t.HasVPC })
		follow(ctx, s, loose, eks.LiveNetwork, "the VPC of a "+string(kind),
			func(a *account, t uses.Touch) ([]string, error) {
				region := cmp.Or(t.Place.Region, a.config.Region)
				if !regionName.MatchString(region) {
					return nil, nil // as above
				}
				return vpcLookups[kind](ctx, a.pacerIn(region), ec2.NewFromConfig(a.in(region)), t.ID)
			},
			func(t uses.Touch, vpcs []string) {
				for _, vpc := range vpcs {
					s.lead(t, uses.VPC, vpc)
				}
			})
	}
}
