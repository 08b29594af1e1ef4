package live

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	awseks "github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/compute"
	"github.com/eksgate/eksgate/internal/subject/workload"
)

func (s *surveyor) nodeGroup(group *types.Nodegroup) compute.Group {
	size := func(n *int32) int {
		if n == nil {
			return compute.UnknownSize
		}
		return int(*n)
	}
	scaling := valueOf(group.ScalingConfig)
	g := compute.Group{
		ClusterRef: s.ref, Kind: eks.UseNodeGroup, Name: aws.ToString(group.NodegroupName),
		Role:    aws.ToString(group.NodeRole),
		Subnets: fact.IDs{List: group.Subnets}, SecurityGroups: fact.IDs{Partial: group.LaunchTemplate != nil},
	}
	g.AMIType, g.Release = string(group.AmiType), aws.ToString(group.ReleaseVersion)
	g.Min, g.Desired, g.Max = size(scaling.MinSize), size(scaling.DesiredSize), size(scaling.MaxSize)
	if group.AmiType != types.AMITypesCustom {
		g.Version = aws.ToString(group.Version)
	}
	g.Node.Labels = group.Labels
	for _, taint := range group.Taints {
		g.Node.Taint(aws.ToString(taint.Key), aws.ToString(taint.Value), string(taint.Effect))
	}
	if group.LaunchTemplate == nil {
		g.HopLimit = compute.DefaultHopLimit(g.AMIType)
	}
	return g
}

func (s *surveyor) fargateProfile(profile *types.FargateProfile) compute.Profile {
	p := compute.Profile{
		ClusterRef: s.ref, Name: aws.ToString(profile.FargateProfileName), Subnets: fact.IDs{List: profile.Subnets},
	}
	for _, selector := range profile.Selectors {
		p.Selectors = append(p.Selectors, eks.Selector{
			Namespace: aws.ToString(selector.Namespace), Labelled: len(selector.Labels) > 0,
		})
	}
	return p
}

func (s *surveyor) describeAddons(ctx context.Context) ([]*types.Addon, error) {
	return describeAll(ctx, s.calls,
		awseks.NewListAddonsPaginator(s.eks, &awseks.ListAddonsInput{ClusterName: &s.ref.Name}),
		func(page *awseks.ListAddonsOutput) []string { return page.Addons },
		func(name string) (*types.Addon, error) {
			out, err := call(ctx, s.calls, s.eks.DescribeAddon, &awseks.DescribeAddonInput{
				ClusterName: &s.ref.Name, AddonName: &name,
			})
			return valueOf(out).Addon, err
		})
}

// readAddons also asks which versions EKS offers of those that a plan changes, or of all when it changes the cluster's.
func (s *surveyor) readAddons(ctx context.Context, found *fact.Inventory) {
	addons, err := s.describeAddons(ctx)
	names := slices.Clone(s.target.NewAddons)
	for _, addon := range addons {
		name := aws.ToString(addon.AddonName)
		s.survey.AddonHealth = append(s.survey.AddonHealth, healthOfAddon(addon))
		fact.Add(found, seen(compute.Addon{
			ClusterRef: s.ref, Kind: eks.ManagedAddon, Name: name,
			AddonState: eks.AddonState{Version: aws.ToString(addon.AddonVersion)},
		}))
		if account, isKnown := workload.OfAddon(s.ref, name, aws.ToString(addon.ServiceAccountRoleArn)); isKnown {
			fact.Add(found, seen(account))
		}
		if s.target.NewVersion != "" {
			names = append(names, name)
		}
	}
	s.survey.Addons = err == nil
	recordUnread(found, s.ref, eks.LiveAddons, "the add-ons", err)

	var offerErr error
	for _, read := range inParallel(slices.Compact(slices.Sorted(slices.Values(names))),
		func(name string) (compute.Offer, error) { return s.offer(ctx, name) }) {
		offerErr = cmp.Or(offerErr, read.err)
		if read.err == nil {
			fact.Add(found, read.value)
		}
	}
	recordUnread(found, s.ref, eks.LiveAddons, "the add-on versions", offerErr)
}

func (s *surveyor) offer(ctx context.Context, addon string) (compute.Offer, error) {
	offer := compute.Offer{Addon: addon, ClusterVersion: cmp.Or(s.target.NewVersion, aws.ToString(s.cluster.Version))}
	offered, err := listOffered(ctx, s.calls, s.eks, addon, offer.ClusterVersion)
	for _, version := range offered {
		offer.Versions = append(offer.Versions, aws.ToString(version.AddonVersion))
	}
	return offer, err
}

func listOffered(
	ctx context.Context, p *pacer, client *awseks.Client, addon, clusterVersion string,
) (offered []types.AddonVersionInfo, err error) {
	pages := awseks.NewDescribeAddonVersionsPaginator(client, &awseks.DescribeAddonVersionsInput{
		AddonName: &addon, KubernetesVersion: &clusterVersion,
	})
	infos, err := list(ctx, p, pages, func(page *awseks.DescribeAddonVersionsOutput) []types.AddonInfo {
		return page.Addons
	})
	for _, info := range infos {
		offered = append(offered, info.AddonVersions...)
	}
	return offered, err
}

func (s *surveyor) readInsights(ctx context.Context, found *fact.Inventory) {
	pages := awseks.NewListInsightsPaginator(s.eks, &awseks.ListInsightsInput{ClusterName: &s.ref.Name})
	insights, err := list(ctx, s.calls, pages, func(page *awseks.ListInsightsOutput) []types.InsightSummary {
		return page.Insights
	})
	for _, insight := range insights {
		if status := valueOf(insight.InsightStatus); status.Status != types.InsightStatusValuePassing {
			s.survey.Insights = append(s.survey.Insights, eks.Insight{
				Name: aws.ToString(insight.Name), Category: string(insight.Category), Status: string(status.Status),
				Version: aws.ToString(insight.KubernetesVersion), Reason: aws.ToString(status.Reason),
			})
		}
	}
	slices.SortFunc(s.survey.Insights, func(a, b eks.Insight) int { return strings.Compare(a.Name, b.Name) })
	recordUnread(found, s.ref, eks.LiveInsights, "the upgrade insights", err)
}
