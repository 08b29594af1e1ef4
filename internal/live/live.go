// Package live takes a read-only inventory of the clusters in one or more AWS accounts, and of what they rest on.
// It judges nothing. A read that fails becomes an unknown, and never an empty answer.
package live

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/iam"
	"github.com/eksgate/eksgate/internal/subject/teardown"
	"github.com/eksgate/eksgate/internal/subject/uses"
	"github.com/eksgate/eksgate/internal/tf/op"
)

// DefaultTimeout bounds a whole read.
const DefaultTimeout = 5 * time.Minute

// Request says what to read.
type Request struct {
	Clusters []Target
	// EveryCluster asks for all the clusters in the Accounts and Regions, in place of Clusters.
	EveryCluster bool
	// Accounts and Regions are where to look for a cluster that names neither. The defaults are the credentials' own.
	Accounts, Regions []string
	// Touched asks for a search for the clusters that use any of these, besides Clusters. It covers their own places,
	// and the SearchAccounts and SearchRegions.
	Touched                       []uses.Touch
	SearchAccounts, SearchRegions []string
	// Doomed lists the subnets and security groups whose network interfaces to read.
	Doomed []teardown.Doomed
	// Role, if set, is assumed in each account, which takes the place of its "*".
	Role string
	// Principals lists the ARNs to look up, besides those that the clusters name.
	Principals []string
	// Addons lists those whose schemas to read.
	Addons []Addon
	// Permissions says which of those have their policies read.
	Permissions Permissions
	// Caller asks for the credentials' own identity as one of the inventory's callers.
	Caller bool
	// Skip lists the parts that are not read. Each becomes an unknown, as if its read had failed.
	Skip []eks.LivePart

	// CABundle is a PEM file that is trusted for the clusters' endpoints, besides their own CAs.
	CABundle string
	Timeout  time.Duration
	// Progress, if set, is told of each call. Done reaches total only at the end.
	Progress func(done, total int)
}

// Target is a cluster that should exist. The credentials fill in an account or a region that it lacks.
type Target struct {
	fact.ClusterRef
	// AWSAuth asks for the ConfigMap even in API mode, where it grants nothing.
	AWSAuth bool
	// NewVersion is the version that a plan moves it to, if any does. NewAddons lists the add-ons that a plan sends a
	// version for.
	NewVersion string
	NewAddons  []string
	// Drains is true when a plan rolls one of its node groups.
	Drains bool
	// MayBeAbsent is true when its absence is no failure of the read.
	MayBeAbsent bool
}

// Snapshot is what was read, and where.
type Snapshot struct {
	fact.Inventory
	// Accounts and Regions are where it looked for clusters.
	Accounts, Regions []string
	// Foreign lists the principals of the accounts that cannot be read.
	Foreign []string
	Search  Search
	// Problems says which clusters could not be read at all. The others are in the inventory.
	Problems []error
}

func (s *Snapshot) merge(other *Snapshot) {
	s.Merge(&other.Inventory)
	s.Foreign, s.Problems = append(s.Foreign, other.Foreign...), append(s.Problems, other.Problems...)
}

// Read takes a snapshot with the SDK's default credentials. It fails if nothing can be read.
// Where a role is assumed, an account that is refused or slow is a problem, and the others are still read.
func Read(ctx context.Context, request Request) (*Snapshot, error) {
	timeout := cmp.Or(request.Timeout, DefaultTimeout)
	late := fmt.Errorf("reading AWS took more than %s. Check the route to AWS, or raise --timeout", timeout)
	timed, cancel := context.WithTimeoutCause(ctx, timeout, late)
	defer cancel()
	calls := newTally(request.Progress)
	defer calls.finish()
	home, err := signIn(timed, request, calls)
	if err != nil {
		return nil, cmp.Or(context.Cause(timed), err)
	}
	f := &fleet{Request: request, home: home}
	forClusters := timed
	if request.Role != "" { // the last fifth is kept for IAM, so that one slow account does not use it up
		forClusters, cancel = context.WithTimeoutCause(timed, timeout-timeout/5, late)
		defer cancel()
	}
	search, problems := f.search(forClusters)
	for _, found := range search.Found {
		f.Clusters = append(slices.Clip(f.Clusters), Target{ClusterRef: found.Cluster})
	}
	snapshot := f.readClusters(forClusters)
	f.readInterfaces(forClusters, &snapshot.Inventory)
	snapshot.Search, snapshot.Problems = search, append(problems, snapshot.Problems...)
	for _, node := range search.links {
		fact.Add(&snapshot.Inventory, seen(node))
	}
	if request.Caller && !f.isReader(home.caller) {
		fact.Add(&snapshot.Inventory, iam.Caller{ARN: home.caller.String(), Source: "live"})
	}
	f.readContracts(timed, &snapshot.Inventory)
	f.readPrincipals(timed, snapshot)
	snapshot.Origin = eks.FromLive
	f.readPolicies(timed, snapshot)
	if timed.Err() != nil && request.Role == "" || ctx.Err() != nil {
		return nil, context.Cause(timed)
	}
	recordUses(&snapshot.Inventory)
	return snapshot, nil
}

// seen describes an object that is there, and that no plan has changed yet.
func seen[T any](object T) fact.Change[T] {
	return fact.Change[T]{
		Resource: eks.Resource{Action: op.None, Origin: eks.FromLive}, Before: &object, After: &object,
	}
}
