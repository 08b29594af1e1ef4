package domain

import (
	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/join"
)

// Options holds what users say about principals.
type Options struct {
	// Runners lists the ARNs of who runs Terraform. They may hold "*", which for the account means the cluster's own.
	Runners []string
	// Protected, if set, reports whether a principal must keep its access to a cluster.
	Protected func(principal, clusterName, clusterARN string) bool
}

// Run is the inventories of all the plans, and of the account, while the domains join them.
type Run struct {
	Memo
	Options
	// Inventories has the plans in the order of their paths, and then the live read.
	Inventories []*Inventory
	// Model is what the domains fill.
	Model *eks.Model
}

// Everywhere returns the objects of one type from every inventory of a run.
func Everywhere[T any](run *Run) []join.Change[T] {
	var all []join.Change[T]
	for _, inv := range run.Inventories {
		all = append(all, Objects[T](inv)...)
	}
	return all
}
