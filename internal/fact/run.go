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

// States lists the paths of the run's states.
func (run Run) States() []string {
	var paths []string
	for _, inv := range run {
		if inv.Origin == eks.FromState {
			paths = append(paths, inv.Plan.Path)
		}
	}
	return paths
}

// Gathered returns the facts of one type from every inventory.
func Gathered[T any](run Run) []T {
	lists := make([][]T, len(run))
	for i, inv := range run {
		lists[i] = All[T](inv)
	}
	return slices.Concat(lists...)
}

// Everywhere returns the objects of one type from every inventory, less the copies that another overrules.
func Everywhere[T any](run Run) []Change[T] {
	if len(run) == 1 {
		return Gathered[Change[T]](run)
	}
	return withoutIdleCopies(Gathered[Change[T]](run))
}
