package gate

import (
	"slices"
	"sync"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/finding"
)

// A state is context. What is wrong in it today is not the pull request's business.

// isState reports whether a path is that of one of the run's states.
func (r *run) isState(path string) bool {
	_, found := slices.BinarySearch(r.report.States, path)
	return found
}

// site is a resource of one plan.
type site struct{ plan, address string }

// changes holds the resources that the plans make, update or destroy.
func (r *run) changes() map[site]bool {
	changes := map[site]bool{}
	for _, inventory := range r.inventories {
		for _, step := range inventory.Plan.Steps {
			changes[site{inventory.Plan.Path, step.Address}] = step.Address != ""
		}
	}
	return changes
}

// causeOf returns the position of the first link in a finding's chain that is a change, or -1.
func causeOf(f finding.Finding, changes map[site]bool) int {
	return slices.IndexFunc(f.Chain, func(step finding.Step) bool { return changes[site{step.Plan, step.Address}] })
}

// withoutStanding drops the faults that lie in states, and that no change has a part in. Where a rule does not say
// whether a fault is new, judge is asked what there is with the changes undone.
//
// A finding that names no resource may be about a state too. It is one if it is gone without the states.
func (r *run) withoutStanding(findings []finding.Finding, judge func(views) []finding.Finding) []finding.Finding {
	if len(r.report.States) == 0 {
		return findings
	}
	changes := r.changes()
	foundWith := func(keeps func(*fact.Inventory) bool) func() map[gist]bool {
		return sync.OnceValue(func() map[gist]bool {
			found := map[gist]bool{}
			for _, f := range judge(r.model(undone(fact.Only(r.inventories, keeps)))) {
				found[gistOf(f)] = true
			}
			return found
		})
	}
	today := foundWith(func(*fact.Inventory) bool { return true })
	stateless := foundWith(func(inventory *fact.Inventory) bool { return inventory.Origin != eks.FromState })
	return slices.DeleteFunc(findings, func(f finding.Finding) bool {
		switch {
		case f.Diagnosis || causeOf(f, changes) >= 0:
			return false
		case r.isState(f.Plan):
			return f.Existing || today()[gistOf(f)]
		}
		return f.Address == "" && f.Rule != finding.RunFailed && today()[gistOf(f)] && !stateless()[gistOf(f)]
	})
}

func undone(inventories []*fact.Inventory) []*fact.Inventory {
	for i, inventory := range inventories {
		if inventory.Origin == eks.FromPlan {
			inventories[i] = inventory.Undone()
		}
	}
	return inventories
}

// gist is what a finding has in common with itself in a model that differs elsewhere.
type gist struct {
	site
	rule, cluster, message string
	severity               finding.Severity
}

func gistOf(f finding.Finding) gist {
	g := gist{rule: f.Rule, cluster: f.ClusterARN, message: f.Message, severity: f.Severity}
	if f.Address != "" {
		g.site = site{f.Plan, f.Address}
	}
	return g
}
