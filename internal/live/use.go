package live

import (
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/eksgate/eksgate/internal/inventory"
)

func (s *surveyor) addUse(found *inventory.Inventory, use inventory.Use) {
	if use.ClusterRef = s.ref; use.Role != "" {
		found.Uses = append(found.Uses, seen(use))
	}
}

func (s *surveyor) addOwnUses(found *inventory.Inventory) {
	s.addUse(found, inventory.Use{Kind: inventory.ControlPlane, Name: s.ref.Name, Role: aws.ToString(s.cluster.RoleArn)})
	if compute := valueOf(s.cluster.ComputeConfig); aws.ToBool(compute.Enabled) {
		s.addUse(found, inventory.Use{Kind: inventory.AutoMode, Name: s.ref.Name, Role: aws.ToString(compute.NodeRoleArn)})
	}
}

func (s *surveyor) readNodeGroups(ctx context.Context, found *inventory.Inventory) {
	groups, err := describeAll(ctx, s.calls,
		eks.NewListNodegroupsPaginator(s.eks, &eks.ListNodegroupsInput{ClusterName: &s.ref.Name}),
		func(page *eks.ListNodegroupsOutput) []string { return page.Nodegroups },
		func(name string) (*types.Nodegroup, error) {
			out, err := call(ctx, s.calls, s.eks.DescribeNodegroup, &eks.DescribeNodegroupInput{ClusterName: &s.ref.Name, NodegroupName: &name})
			return valueOf(out).Nodegroup, err
		})
	for _, group := range groups {
		if group.Status != types.NodegroupStatusDeleting {
			s.addUse(found, inventory.Use{
				Kind: inventory.NodeGroup, Name: aws.ToString(group.NodegroupName), Role: aws.ToString(group.NodeRole),
				Windows: strings.HasPrefix(string(group.AmiType), "WINDOWS"),
			})
		}
	}
	noteUnread(found, s.ref, "the list of node groups", err)
}

func (s *surveyor) readFargateProfiles(ctx context.Context, found *inventory.Inventory) {
	profiles, err := describeAll(ctx, s.calls,
		eks.NewListFargateProfilesPaginator(s.eks, &eks.ListFargateProfilesInput{ClusterName: &s.ref.Name}),
		func(page *eks.ListFargateProfilesOutput) []string { return page.FargateProfileNames },
		func(name string) (*types.FargateProfile, error) {
			out, err := call(ctx, s.calls, s.eks.DescribeFargateProfile, &eks.DescribeFargateProfileInput{ClusterName: &s.ref.Name, FargateProfileName: &name})
			return valueOf(out).FargateProfile, err
		})
	for _, profile := range profiles {
		if profile.Status != types.FargateProfileStatusDeleting {
			s.addUse(found, inventory.Use{Kind: inventory.Fargate, Name: aws.ToString(profile.FargateProfileName), Role: aws.ToString(profile.PodExecutionRoleArn)})
		}
	}
	noteUnread(found, s.ref, "the list of Fargate profiles", err)
}
