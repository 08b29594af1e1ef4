package live

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	awseks "github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/aws/smithy-go"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/subject/compute"
)

// Addon is an add-on whose settings a plan sends. Its cluster may be new.
type Addon struct {
	compute.Settings
	// ClusterVersion is what the plans give its cluster, if they show that.
	ClusterVersion string
}

// readContracts asks what each add-on's version takes. That is the same in every account, and so is asked of any.
func (f *fleet) readContracts(ctx context.Context, found *fact.Inventory) {
	var known memo[*compute.Contract]
	for i, read := range inParallel(f.Addons, func(addon Addon) (*compute.Contract, error) {
		a, err := f.account(ctx, cmp.Or(addon.Cluster.Account, f.home.caller.Account))
		if err != nil {
			a = f.home
		}
		region := cmp.Or(addon.Cluster.Region, a.config.Region)
		if a.skips(eks.LiveAddons) {
			return nil, errSkipped
		} else if !regionName.MatchString(region) {
			return nil, errNoRegion
		}
		addon.ClusterVersion = cmp.Or(addon.ClusterVersion, versionRead(found, addon.Cluster))
		key := strings.Join([]string{region, addon.Addon, addon.Version, addon.ClusterVersion}, " ")
		return known.get(key, func() (*compute.Contract, error) { return a.readContract(ctx, region, addon) })
	}) {
		addon := f.Addons[i]
		if read.value != nil {
			contract := *read.value
			contract.Plan, contract.Address = addon.Resource.Plan, addon.Resource.Address
			fact.Add(found, contract)
		}
		recordUnread(found, addon.Cluster, eks.LiveAddons, "the schemas of add-ons", read.err)
	}
}

// versionRead returns the version of the one live cluster that a reference may mean, or "".
func versionRead(found *fact.Inventory, ref fact.ClusterRef) string {
	isOther := func(c fact.Change[cluster.State]) bool { return !scope{cluster: ref}.covers(c.Before.Ref) }
	if meant := slices.DeleteFunc(slices.Clone(fact.Objects[cluster.State](found)), isOther); len(meant) == 1 {
		return meant[0].Before.Version
	}
	return ""
}

// readContract returns nil for a version that EKS does not have, which is a matter for the versions on offer.
func (a *account) readContract(ctx context.Context, region string, addon Addon) (*compute.Contract, error) {
	client, calls, version := awseks.NewFromConfig(a.in(region)), a.pacerIn(region), addon.Version
	if version == "" && addon.ClusterVersion != "" {
		offered, err := listOffered(ctx, calls, client, addon.Addon, addon.ClusterVersion)
		if err != nil {
			return nil, err
		}
		isDefault := func(c types.Compatibility) bool {
			return c.DefaultVersion &&
				cmp.Or(aws.ToString(c.ClusterVersion), addon.ClusterVersion) == addon.ClusterVersion
		}
		for _, candidate := range offered {
			if slices.ContainsFunc(candidate.Compatibilities, isDefault) {
				version = aws.ToString(candidate.AddonVersion)
			}
		}
	}
	if version == "" {
		return nil, nil
	}
	out, err := call(ctx, calls, client.DescribeAddonConfiguration,
		&awseks.DescribeAddonConfigurationInput{AddonName: &addon.Addon, AddonVersion: &version})
	api, isAnswer := errors.AsType[smithy.APIError](err)
	switch {
	case isNotFound(err) || isAnswer && api.ErrorCode() == "InvalidParameterException":
		return nil, nil
	case err != nil:
		return nil, err
	case out.AddonName == nil:
		return nil, errEmptyAnswer
	}
	return &compute.Contract{
		Version: version, Schema: aws.ToString(out.ConfigurationSchema),
		HasPodIdentity: len(out.PodIdentityConfiguration) > 0,
	}, nil
}
