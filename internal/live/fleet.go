package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/support/iamarn"
)

// fleet is the accounts of one read, which are read side by side.
type fleet struct {
	Request
	// home is the account of the credentials.
	home     *account
	accounts memo[*account]
}

// account returns the credentials for an account. The SDK's cache renews those of an assumed role.
func (f *fleet) account(ctx context.Context, id string) (*account, error) {
	role := f.roleIn(id)
	switch {
	case role.Account != id && id == f.home.caller.Account:
		return f.home, nil
	case role.Account != id:
		return nil,
			fmt.Errorf("it is in account %s, and the credentials are for account %s. Set live.role in the config, or "+
				"use credentials of its own account", id, f.home.caller.Account)
	}
	return f.accounts.get(id, func() (*account, error) {
		if iamarn.Identity(role.String()) == iamarn.Identity(f.home.caller.String()) {
			return f.home, nil
		}
		assumed := &account{
			config: f.home.config.Copy(), caller: role, tally: f.home.tally, bundle: f.home.bundle, skipped: f.Skip,
		}
		assumed.config.Credentials = aws.NewCredentialsCache(stscreds.NewAssumeRoleProvider(
			sts.NewFromConfig(f.home.config), role.String(),
			func(options *stscreds.AssumeRoleOptions) { options.RoleSessionName = "eksgate" }))
		if _, err := paced(ctx, f.home.pacerIn(global), assumed.config.Credentials.Retrieve); err != nil {
			return nil, fmt.Errorf("%s cannot assume %s. Allow it sts:AssumeRole, and have that role trust it (%s)",
				f.home.caller, role, reason(err))
		}
		return assumed, nil
	})
}

func (f *fleet) roleIn(account string) iamarn.ARN {
	role := iamarn.Parse(f.Role)
	if role.Account == iamarn.AnyAccount {
		role.Account = account
	}
	return role
}

// isReader reports whether an identity is the role that only reads, which never runs Terraform.
func (f *fleet) isReader(identity iamarn.ARN) bool {
	return f.Role != "" && iamarn.Identity(f.roleIn(identity.Account).String()) == iamarn.Identity(identity.String())
}

func orElse(given []string, fallback string) []string {
	if len(given) == 0 {
		return []string{fallback}
	}
	return slices.Compact(slices.Sorted(slices.Values(given)))
}

// placed gives a cluster that is known only by its name a target in every account and region.
func (f *fleet) placed(accounts, regions []string) []Target {
	var targets []Target
	for _, target := range f.Clusters {
		if len(f.Accounts)+len(f.Regions) == 0 || target.Account != "" {
			targets = append(targets, target)
			continue
		}
		for _, target.Account = range accounts {
			for _, target.Region = range regions {
				target.MayBeAbsent = true
				targets = append(targets, target)
			}
		}
	}
	return f.home.distinct(targets)
}

func (f *fleet) readClusters(ctx context.Context) *Snapshot {
	snapshot := &Snapshot{
		Accounts: orElse(f.Accounts, f.home.caller.Account), Regions: orElse(f.Regions, f.home.config.Region),
	}
	targets := map[string][]Target{}
	for _, target := range f.placed(snapshot.Accounts, snapshot.Regions) {
		id := cmp.Or(target.Account, f.home.caller.Account)
		targets[id] = append(targets[id], target)
	}
	ids := slices.Sorted(maps.Keys(targets))
	if f.EveryCluster {
		ids = snapshot.Accounts
	}
	for i, read := range inParallel(ids, func(id string) (*Snapshot, error) {
		found, err := f.readAccount(ctx, id, snapshot.Regions, targets[id])
		return found, cmp.Or(context.Cause(ctx), err)
	}) {
		if read.err == nil {
			snapshot.merge(read.value)
		} else {
			snapshot.Problems = append(snapshot.Problems,
				fmt.Errorf("cannot read %s: %w", subjectOf(ids[i], targets[ids[i]], f.Role != ""), read.err))
		}
	}
	snapshot.Problems = append(snapshot.Problems, f.foundNowhere(snapshot)...)
	return snapshot
}

func subjectOf(account string, targets []Target, assumesRole bool) string {
	if assumesRole || len(targets) == 0 {
		return "account " + account
	}
	var names []string
	for _, target := range targets {
		names = append(names, target.Name)
	}
	return "cluster " + strings.Join(names, ", ")
}

func (f *fleet) readAccount(ctx context.Context, id string, regions []string, targets []Target) (*Snapshot, error) {
	a, err := f.account(ctx, id)
	if err != nil {
		return nil, err
	}
	snapshot := &Snapshot{}
	if f.EveryCluster {
		for _, listed := range inParallel(regions, func(region string) ([]Target, error) {
			return a.listClusters(ctx, region)
		}) {
			targets = append(targets, listed.value...)
			if listed.err != nil {
				snapshot.Problems = append(snapshot.Problems, listed.err)
			}
		}
	}
	for i, read := range inParallel(targets, func(target Target) (*fact.Inventory, error) {
		return a.readCluster(ctx, target)
	}) {
		if read.err == nil {
			snapshot.Merge(read.value)
		} else if !targets[i].MayBeAbsent || !errors.Is(read.err, errNoCluster) {
			snapshot.Problems = append(snapshot.Problems, read.err)
		}
	}
	return snapshot, nil
}

// foundNowhere reports the clusters that were looked for by name in several places, all of which answered.
func (f *fleet) foundNowhere(snapshot *Snapshot) (problems []error) {
	for _, target := range f.Clusters {
		isIt := func(read fact.Change[cluster.State]) bool { return read.Before.Ref.Name == target.Name }
		isFound := slices.ContainsFunc(fact.Objects[cluster.State](&snapshot.Inventory), isIt)
		if len(snapshot.Problems) == 0 && !isFound && !target.MayBeAbsent {
			problems = append(problems,
				fmt.Errorf("cannot read cluster %s: %w in account %s, region %s. Check its name",
					target.Name, errNoCluster, strings.Join(snapshot.Accounts, " or "),
					strings.Join(snapshot.Regions, " or ")))
		}
	}
	return problems
}

// readPrincipals asks each account that can be read about its own.
func (f *fleet) readPrincipals(ctx context.Context, snapshot *Snapshot) {
	if f.home.skips(eks.LiveIAM) {
		recordUnread(&snapshot.Inventory, fact.ClusterRef{}, eks.LiveIAM, "the roles and users of IAM", errSkipped)
		return
	}
	arns := byAccount(slices.Concat(f.Principals, principalsIn(&snapshot.Inventory)))
	for _, read := range inParallel(slices.Sorted(maps.Keys(arns)), func(id string) (*Snapshot, error) {
		if a, err := f.account(ctx, id); err == nil {
			return a.readPrincipals(ctx, arns[id]), nil
		}
		return &Snapshot{Foreign: arns[id]}, nil
	}) {
		snapshot.merge(read.value)
	}
}
