// Package live takes a read-only inventory of an AWS account's clusters, their aws-auth and their principals.
// It judges nothing. A read that fails becomes an unknown, and never an empty answer.
package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/eksgate/eksgate/internal/domain"
	"github.com/eksgate/eksgate/internal/domain/iam"
	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/join"
)

// DefaultTimeout bounds a whole read.
const DefaultTimeout = 5 * time.Minute

// Request says what to read.
type Request struct {
	Clusters []Target
	// EveryCluster asks for all the clusters in the credentials' account and region, in place of Clusters.
	EveryCluster bool
	// Principals lists the ARNs to look up, besides those that the clusters name.
	Principals []string
	// Caller asks for the credentials' own identity as one of the inventory's callers.
	Caller bool

	// CABundle is a PEM file that is trusted for the clusters' endpoints, besides their own CAs.
	CABundle string
	Timeout  time.Duration
	// Progress, if set, is told of each call. Done reaches total only at the end.
	Progress func(done, total int)
}

// Target is a cluster that should exist. The credentials fill in an account or a region that it lacks.
type Target struct {
	domain.ClusterRef
	// AWSAuth asks for the ConfigMap even in API mode, where it grants nothing.
	AWSAuth bool
	// NewVersion is the version that a plan moves it to, if any does. NewAddons lists the add-ons that a plan sends a version for.
	NewVersion string
	NewAddons  []string
}

// Snapshot is what was read, and where.
type Snapshot struct {
	domain.Inventory
	// Account and Region are those of the credentials.
	Account, Region string
	// Foreign lists the principals of other accounts, which IAM cannot be asked about.
	Foreign []string
	// Skipped says what was left out for want of a right that earlier releases did not need.
	Skipped []string
	// Problems says which clusters could not be read at all. The others are in the inventory.
	Problems []error
}

// Read takes a snapshot with the SDK's default credentials. It fails if nothing can be read, or time runs out.
func Read(ctx context.Context, request Request) (*Snapshot, error) {
	timeout := cmp.Or(request.Timeout, DefaultTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout,
		fmt.Errorf("reading AWS took more than %s. Check the route to AWS, or raise --timeout", timeout))
	defer cancel()
	snapshot, err := read(ctx, request)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return snapshot, err
}

func read(ctx context.Context, request Request) (*Snapshot, error) {
	calls := newPacer(request.Progress)
	defer calls.finish()
	a, err := signIn(ctx, request, calls)
	if err != nil {
		return nil, err
	}
	targets := a.distinct(request.Clusters)
	if request.EveryCluster {
		if targets, err = a.listClusters(ctx); err != nil {
			return nil, err
		}
	}
	snapshot := &Snapshot{Account: a.caller.Account, Region: a.config.Region}
	for _, cluster := range inParallel(targets, func(target Target) (*domain.Inventory, error) { return a.readCluster(ctx, target) }) {
		if deletedMeanwhile := request.EveryCluster && errors.Is(cluster.err, errNoCluster); cluster.err == nil {
			snapshot.Merge(cluster.value)
		} else if !deletedMeanwhile {
			snapshot.Problems = append(snapshot.Problems, cluster.err)
		}
	}
	for _, skipped := range domain.All[skip](&snapshot.Inventory) {
		snapshot.Skipped = append(snapshot.Skipped, string(skipped))
	}
	if request.Caller {
		domain.Add(&snapshot.Inventory, iam.Caller{ARN: a.caller.String(), Source: "live"})
	}
	a.readPrincipals(ctx, snapshot, slices.Concat(request.Principals, principalsIn(&snapshot.Inventory)))
	return snapshot, nil
}

// seen describes an object that is there, and that no plan has changed yet.
func seen[T any](fact T) join.Change[T] {
	return join.Change[T]{Resource: eks.Resource{Action: eks.None, Origin: eks.FromLive}, Before: &fact, After: &fact}
}
