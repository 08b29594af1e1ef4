// Package model has the subjects read each plan into an inventory, and puts input.eks together from what they make of
// all the inventories.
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
)

// domains lists what each subject reads from a plan.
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
