package resolve

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/eksgate/eksgate/internal/tf/addr"
)

// The state records what each object depended on, by Terraform's own graph.
func TestTheGraphAgreesWithTheStateOfAnUnchangedPlan(t *testing.T) {
	plans, _ := filepath.Glob(plansDir + "ok-no-changes*/plan.json")
	edges := 0
	for _, plan := range plans {
		r := load(t, filepath.Dir(plan), "config")
		for _, a := range r.plan.Resources {
			for _, b := range r.plan.Resources {
				if a.IsData() {
					continue
				}
				reliedOn := slices.Contains(a.DependsOn, addr.WithoutKeys(b.Address)) && !r.AreSiblings(a, b)
				if got := r.WaitsFor(a, b); got != reliedOn {
					t.Errorf("%s: that %s waits for %s is %v", plan, a.Address, b.Address, got)
				} else if got {
					edges++
				}
			}
		}
	}
	if edges < 10 {
		t.Errorf("only %d edges were compared", edges)
	}
}

func TestTheTimelineLeavesNoNoteOfAModuleWithoutSource(t *testing.T) {
	r := load(t, plansDir+"ok-order-mixed-12", "config")
	r.Timeline()
	if len(r.tree.Notes) > 0 {
		t.Errorf("the notes are %q", r.tree.Notes)
	}
	r.MayWait(r.at(t, "module.g[0].terraform_data.top"))
	if len(r.tree.Notes) != 1 {
		t.Errorf("after a question about the removed module, the notes are %q", r.tree.Notes)
	}
}
