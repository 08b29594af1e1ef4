// Package model runs the domains in order: over each plan to take its inventory, and then over all the inventories
// to make input.eks.
package model

import (
	"github.com/eksgate/eksgate/internal/domain"
	"github.com/eksgate/eksgate/internal/domain/access"
	"github.com/eksgate/eksgate/internal/domain/cluster"
	"github.com/eksgate/eksgate/internal/domain/compute"
	"github.com/eksgate/eksgate/internal/domain/iam"
	"github.com/eksgate/eksgate/internal/domain/network"
	"github.com/eksgate/eksgate/internal/domain/provider"
	"github.com/eksgate/eksgate/internal/domain/rbac"
	"github.com/eksgate/eksgate/internal/domain/workload"
	"github.com/eksgate/eksgate/internal/eks"
)

// domains lists the subjects. Each may use those above it.
var domains = []domain.Domain{
	iam.Domain,
	cluster.Domain,
	provider.Domain,
	access.Domain,
	compute.Domain,
	workload.Domain,
	rbac.Domain,
	network.Domain,
}

// Reads reports whether the values of a resource type are needed.
func Reads(resourceType string) bool { return domain.Reads(domains, resourceType) }

// Read takes the inventory of a plan.
func Read(in domain.Input) (*domain.Inventory, error) { return domain.Read(domains, in) }

// Build joins the inventories of a run. The result still holds sensitive strings.
func Build(inventories []*domain.Inventory, options domain.Options) *eks.Model {
	return domain.Join(domains, inventories, options).Model
}
