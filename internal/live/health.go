package live

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/eksgate/eksgate/internal/eks"
)

func healthCodes(cluster *types.Cluster) []string {
	return codesOf(valueOf(cluster.Health).Issues, func(issue types.ClusterIssue) string { return string(issue.Code) })
}

func healthOfGroup(group *types.Nodegroup) eks.Health {
	return eks.Health{
		Name: aws.ToString(group.NodegroupName), Status: string(group.Status),
		Issues: codesOf(valueOf(group.Health).Issues, func(issue types.Issue) string { return string(issue.Code) }),
	}
}

func healthOfAddon(addon *types.Addon) eks.Health {
	return eks.Health{
		Name: aws.ToString(addon.AddonName), Status: string(addon.Status),
		Issues: codesOf(valueOf(addon.Health).Issues, func(issue types.AddonIssue) string {
			return string(issue.Code)
		}),
	}
}

func codesOf[T any](issues []T, codeOf func(T) string) (codes []string) {
	for _, issue := range issues {
		codes = append(codes, codeOf(issue))
	}
	slices.Sort(codes)
	return slices.Compact(codes)
}
