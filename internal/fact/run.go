package fact

import (
	"cmp"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
)

// Run is the inventories of one run, in the order of their precedence, and then of their paths.
type Run []*Inventory

// NewRun takes inventories in any order.
func NewRun(inventories []*Inventory) Run {
	return slices.SortedStableFunc(slices.Values(inventories), func(a, b *Inventory) int {
		return cmp.Or(Precedence(a.Origin, b.Origin), strings.Compare(a.Plan.Path, b.Plan.Path))
	})
}

// Plans describes the plans of the run.
func (run Run) Plans() []eks.Plan {
	var plans []eks.Plan
	for _, inv := range run {
		if inv.Origin == eks.FromPlan {
			plans = append(plans, inv.Plan)
		}
	}
	return plans
}

// Gathered returns the facts of one type from every inventory.
func Gathered[T any](run Run) []T {
	var all []T
	for _, inv := range run {
		all = append(all, All[T](inv)...)
	}
	return all
}

// Everywhere returns the objects of one type from every inventory, less the copies that another overrules.
func Everywhere[T any](run Run) []Change[T] {
	return withoutIdleCopies(Gathered[Change[T]](run))
}
