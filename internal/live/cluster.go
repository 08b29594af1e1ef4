package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	awseks "github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/cluster"
)

var errNoCluster = errors.New("there is no such cluster")

// surveyor reads one cluster. Each of its parts fills in its own fields of the survey.
type surveyor struct {
	*account
	eks        *awseks.Client
	kubernetes *http.Client
	// calls paces the requests to AWS, and requests those to the cluster itself.
	calls, requests *pacer
	target          Target
	ref             fact.ClusterRef
	endpoint        string
	cluster         *types.Cluster
	survey          eks.Survey
}

func (a *account) readCluster(ctx context.Context, target Target) (*fact.Inventory, error) {
	s, err := a.findCluster(ctx, target.ClusterRef)
	if err != nil {
		return nil, fmt.Errorf("cannot read cluster %s: %w", target.Name, err)
	}
	s.target = target
	state := s.state()
	// What a mode ignores holds no grant, and so counts as read.
	s.survey.Entries, s.survey.AWSAuth = state.Mode == eks.ConfigMapMode, state.Mode == eks.APIMode && !target.AWSAuth
	found := &fact.Inventory{}
	fact.Add(found, seen(state))
	s.addOwnUses(found)
	for _, read := range inParallel(s.readers(), func(r reader) (own fact.Inventory, _ error) {
		if s.skips(r.part) {
			recordUnread(&own, s.ref, r.part, r.what, errSkipped)
		} else {
			r.read(ctx, &own)
		}
		return own, nil
	}) {
		found.Merge(&read.value)
	}
	return found, nil
}

// reader reads one thing about a cluster.
type reader struct {
	part eks.LivePart
	what string
	read func(context.Context, *fact.Inventory)
}

func (s *surveyor) readers() []reader {
	readers := []reader{
		{eks.LiveNodes, "the node groups", s.readNodeGroups},
		{eks.LiveNodes, "the Fargate profiles", s.readFargateProfiles},
		{eks.LiveUpdates, "the updates and identity providers", s.readActivity},
		{eks.LiveAddons, "the add-ons", s.readAddons},
		{eks.LivePodIdentities, "the Pod Identity associations", s.readPodIdentities},
		{eks.LiveServiceAccounts, "the service accounts", s.readServiceAccounts},
		{eks.LiveIAM, "the IAM OIDC provider", s.readIssuer},
		{eks.LiveRBAC, "the roles, bindings and namespaces", s.readRBAC},
		{eks.LiveNetwork, "the security groups and routes", s.readNetwork},
	}
	if s.target.NewVersion != "" {
		readers = append(readers, reader{eks.LiveInsights, "the upgrade insights", s.readInsights})
	}
	if s.target.Drains {
		readers = append(readers, reader{eks.LiveBudgets, "the disruption budgets", s.readBudgets})
	}
	if !s.survey.Entries {
		readers = append(readers, reader{eks.LiveEntries, "the access entries", s.readEntries})
	}
	if !s.survey.AWSAuth {
		readers = append(readers, reader{eks.LiveAWSAuth, "aws-auth", s.readAWSAuth})
	}
	return readers
}

// findCluster describes the cluster that a reference means, and never a namesake in another place.
func (a *account) findCluster(ctx context.Context, ref fact.ClusterRef) (*surveyor, error) {
	region := cmp.Or(ref.Region, a.config.Region)
	if ref.Region != "" && !regionName.MatchString(region) {
		return nil, fmt.Errorf("%q is not an AWS region. Correct the provider's region", region)
	}
	client := awseks.NewFromConfig(a.in(region))
	out, err := call(ctx, a.pacerIn(region), client.DescribeCluster, &awseks.DescribeClusterInput{Name: &ref.Name})
	switch {
	case isNotFound(err):
		return nil, fmt.Errorf("%w in account %s, region %s. Check its name, the credentials and AWS_REGION",
			errNoCluster, a.caller.Account, region)
	case err != nil:
		return nil, fmt.Errorf("%s. Allow eks:DescribeCluster on it in account %s, and check the route to EKS",
			strings.TrimSuffix(reason(err), "."), a.caller.Account)
	case out.Cluster == nil:
		return nil, fmt.Errorf("%w. Check AWS_ENDPOINT_URL and any proxy", errEmptyAnswer)
	}
	found := fact.ClusterRef{Name: ref.Name, Account: a.caller.Account, Region: region}
	endpoint := aws.ToString(out.Cluster.Endpoint)
	if arn := aws.ToString(out.Cluster.Arn); !strings.HasSuffix(arn,
		":"+region+":"+found.Account+":cluster/"+ref.Name) {
		return nil, fmt.Errorf("EKS answered with %q, which is not in account %s, region %s. Check AWS_ENDPOINT_URL",
			arn, found.Account, region)
	}
	if isGuess := ref.Account == "" ||
		ref.Region == ""; isGuess && ref.Endpoint != "" && !strings.EqualFold(ref.Endpoint, endpoint) {
		return nil,
			fmt.Errorf("the one in account %s, region %s has another endpoint than the plan's. Check the credentials "+
				"and AWS_REGION", found.Account, region)
	}
	return &surveyor{
		account: a, eks: client, kubernetes: kubernetesClient(out.Cluster, a.bundle), calls: a.pacerIn(region),
		requests: a.tally.pacer(),
		ref:      found, endpoint: endpoint, cluster: out.Cluster,
		survey: eks.Survey{Status: string(out.Cluster.Status), Health: healthCodes(out.Cluster)},
	}, nil
}

func (s *surveyor) state() cluster.State {
	c, access, network := s.cluster, valueOf(s.cluster.AccessConfig), valueOf(s.cluster.ResourcesVpcConfig)
	state := cluster.State{
		Ref: s.ref, Partition: s.caller.Partition, VPC: aws.ToString(network.VpcId), Survey: &s.survey,
	}
	state.Subnets, state.SecurityGroups = fact.IDs{List: network.SubnetIds}, fact.IDs{List: network.SecurityGroupIds}
	state.OwnGroup = aws.ToString(network.ClusterSecurityGroupId)
	state.IPv6 = valueOf(c.KubernetesNetworkConfig).IpFamily == types.IpFamilyIpv6
	state.ClusterSettings = eks.ClusterSettings{
		Mode:    cmp.Or(eks.Mode(access.AuthenticationMode), eks.ConfigMapMode),
		Version: aws.ToString(c.Version),
		// EKS seldom returns the flag, and its default is true.
		CreatorAdmin: access.BootstrapClusterCreatorAdminPermissions == nil ||
			*access.BootstrapClusterCreatorAdminPermissions,
		Role:               aws.ToString(c.RoleArn),
		Issuer:             aws.ToString(valueOf(valueOf(c.Identity).Oidc).Issuer),
		PublicAccess:       network.EndpointPublicAccess,
		PrivateAccess:      network.EndpointPrivateAccess,
		PublicCIDRs:        slices.Sorted(slices.Values(network.PublicAccessCidrs)),
		AllCIDRs:           true,
		DeletionProtection: aws.ToBool(c.DeletionProtection),
		BootstrapsAddons:   true,
		SubnetCount:        len(network.SubnetIds),
		AutoMode:           aws.ToBool(valueOf(c.ComputeConfig).Enabled),
		NodePools:          slices.Sorted(slices.Values(valueOf(c.ComputeConfig).NodePools)),
	}
	state.Endpoint, state.Ref.Endpoint = s.endpoint, s.endpoint
	for _, encryption := range c.EncryptionConfig {
		state.KMSKey = aws.ToString(valueOf(encryption.Provider).KeyArn)
	}
	return state
}

// valueOf reads through a part of an answer that EKS may leave out.
func valueOf[T any](part *T) (value T) {
	if part != nil {
		value = *part
	}
	return value
}
