package domain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/tf/timeline"
)

// Options holds what users say about principals.
type Options struct {
	// Runners lists the ARNs of who runs Terraform. They may hold "*", which for the account means the cluster's own.
	Runners []string
	// Protected, if set, reports whether a principal must keep its access to a cluster.
	Protected func(principal, clusterName, clusterARN string) bool
	// ProtectedWorkload, if set, is the same for a NAMESPACE/SERVICE-ACCOUNT and its role.
	ProtectedWorkload func(workload, clusterName, clusterARN string) bool
}

// Run is the inventories of all the plans, and of the account, while the domains join them.
type Run struct {
	Memo
	Options
	// Inventories has the plans in the order of their paths, and then the live read.
	Inventories []*Inventory
	// Model is what the domains fill.
	Model *eks.Model
	// timelines holds the order of each plan's apply, by its path.
	timelines map[string]*timeline.Timeline
}

// Join has the domains describe what the inventories of a run hold. Their order makes no difference.
func Join(domains []Domain, inventories []*Inventory, options Options) *Run {
	run := &Run{Options: options, Model: &eks.Model{Version: eks.Version}}
	run.timelines = map[string]*timeline.Timeline{}
	run.Inventories = slices.SortedStableFunc(slices.Values(inventories), func(a, b *Inventory) int {
		// What a plan says comes first, and a live read, which has no path, fills the gaps.
		return cmp.Or(min(1, len(b.Plan.Path))-min(1, len(a.Plan.Path)), strings.Compare(a.Plan.Path, b.Plan.Path))
	})
	for _, inv := range run.Inventories {
		if inv.Plan.Path != "" {
			run.Model.Plans = append(run.Model.Plans, inv.Plan)
			run.timelines[inv.Plan.Path] = inv.Timeline
		}
	}
	for _, d := range domains {
		if d.Attach != nil {
			d.Attach(run)
		}
	}
	for _, d := range domains {
		if d.Describe != nil {
			d.Describe(run)
		}
	}
	return run
}
