package live

import (
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	awseks "github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/access"
)

func (s *surveyor) addUse(found *fact.Inventory, use access.Use) {
	use.ClusterRef = s.ref
	if use.Role != "" {
		fact.Add(found, seen(use))
	}
}

func (s *surveyor) addOwnUses(found *fact.Inventory) {
	s.addUse(found, access.Use{Kind: eks.UseControlPlane, Name: s.ref.Name, Role: aws.ToString(s.cluster.RoleArn)})
	if compute := valueOf(s.cluster.ComputeConfig); aws.ToBool(compute.Enabled) {
		s.addUse(found, access.Use{Kind: eks.UseAutoMode, Name: s.ref.Name, Role: aws.ToString(compute.NodeRoleArn)})
	}
}

func (s *surveyor) describeNodeGroups(ctx context.Context) ([]*types.Nodegroup, error) {
	return describeAll(ctx, s.calls,
		awseks.NewListNodegroupsPaginator(s.eks, &awseks.ListNodegroupsInput{ClusterName: &s.ref.Name}),
		func(page *awseks.ListNodegroupsOutput) []string { return page.Nodegroups },
		func(name string) (*types.Nodegroup, error) {
			out, err := call(ctx, s.calls, s.eks.DescribeNodegroup, &awseks.DescribeNodegroupInput{
				ClusterName: &s.ref.Name, NodegroupName: &name,
			})
			return valueOf(out).Nodegroup, err
		})
}

func (s *surveyor) readNodeGroups(ctx context.Context, found *fact.Inventory) {
	groups, err := s.describeNodeGroups(ctx)
	var templateErr error
	for _, group := range groups {
		s.survey.GroupHealth = append(s.survey.GroupHealth, healthOfGroup(group))
		if group.Status != types.NodegroupStatusDeleting {
			s.addUse(found, access.Use{
				Kind: eks.UseNodeGroup, Name: aws.ToString(group.NodegroupName), Role: aws.ToString(group.NodeRole),
				Windows: strings.HasPrefix(string(group.AmiType), "WINDOWS"),
			})
			object := s.nodeGroup(group)
			var launches ec2types.ResponseLaunchTemplateData
			if template := group.LaunchTemplate; template != nil && templateErr == nil && !s.skips(eks.LiveNetwork) {
				object.Template = aws.ToString(template.Id)
				launches, templateErr = s.templateData(ctx, template.Id, template.Version)
				object.SecurityGroups = fact.IDs{List: groupsOf(launches), Partial: templateErr != nil}
				object.PublicAddress = len(launches.NetworkInterfaces) > 0 &&
					aws.ToBool(launches.NetworkInterfaces[0].AssociatePublicIpAddress)
			}
			fact.Add(found, seen(s.launchNeeds(group, launches)))
			fact.Add(found, seen(object))
		}
	}
	recordUnread(found, s.ref, eks.LiveNodes, "the list of node groups", err)
	recordUnread(found, s.ref, eks.LiveNetwork, "the launch templates", templateErr)
}

func (s *surveyor) readFargateProfiles(ctx context.Context, found *fact.Inventory) {
	profiles, err := describeAll(ctx, s.calls,
		awseks.NewListFargateProfilesPaginator(s.eks, &awseks.ListFargateProfilesInput{ClusterName: &s.ref.Name}),
		func(page *awseks.ListFargateProfilesOutput) []string { return page.FargateProfileNames },
		func(name string) (*types.FargateProfile, error) {
			out, err := call(ctx, s.calls, s.eks.DescribeFargateProfile, &awseks.DescribeFargateProfileInput{
				ClusterName: &s.ref.Name, FargateProfileName: &name,
			})
			return valueOf(out).FargateProfile, err
		})
	for _, profile := range profiles {
		if profile.Status != types.FargateProfileStatusDeleting {
			s.addUse(found, access.Use{
				Kind: eks.UseFargate, Name: aws.ToString(profile.FargateProfileName),
				Role: aws.ToString(profile.PodExecutionRoleArn),
			})
			fact.Add(found, seen(s.fargateProfile(profile)))
		}
	}
	recordUnread(found, s.ref, eks.LiveNodes, "the list of Fargate profiles", err)
}
