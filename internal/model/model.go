// Package model runs the domains in order: over each plan to take its inventory, and then over all the inventories
// to make input.eks.
package model

import (
	"cmp"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/domain"
	"github.com/eksgate/eksgate/internal/domain/access"
	"github.com/eksgate/eksgate/internal/domain/cluster"
	"github.com/eksgate/eksgate/internal/domain/iam"
	"github.com/eksgate/eksgate/internal/domain/provider"
	"github.com/eksgate/eksgate/internal/eks"
)

// domains lists the subjects. Each may use those above it.
var domains = []domain.Domain{
	iam.Domain,
	cluster.Domain,
	provider.Domain,
	access.Domain,
}

// Reads reports whether the values of a resource type are needed.
func Reads(resourceType string) bool { return domain.Reads(domains, resourceType) }

// Read takes the inventory of a plan.
func Read(in domain.Input) (*domain.Inventory, error) { return domain.Read(domains, in) }

// Build joins the inventories of a run. Their order makes no difference. The result still holds sensitive strings.
func Build(inventories []*domain.Inventory, options domain.Options) *eks.Model {
	run := &domain.Run{Options: options, Model: &eks.Model{Version: eks.Version}}
	run.Inventories = slices.SortedStableFunc(slices.Values(inventories), func(a, b *domain.Inventory) int {
		// What a plan says comes first, and a live read, which has no path, fills the gaps.
		return cmp.Or(min(1, len(b.Plan.Path))-min(1, len(a.Plan.Path)), strings.Compare(a.Plan.Path, b.Plan.Path))
	})
	for _, inv := range run.Inventories {
		if inv.Plan.Path != "" {
			run.Model.Plans = append(run.Model.Plans, inv.Plan)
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
	return run.Model
}
