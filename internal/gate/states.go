package gate

import (
	"cmp"
	"context"
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/input"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/support/suggest"
)

func heldBy(read *planparse.Plan) fact.Held {
	held := fact.Held{Serial: read.Serial}
	for _, r := range read.Resources {
		if r.Identity.Digest != 0 && !r.Deposed {
			held.Objects = append(held.Objects, fact.HeldObject{
				Address: r.Address, MovedFrom: r.MovedFrom, Identity: r.Identity.Digest, Unique: r.Identity.Unique,
				LookedUp: r.IsData(), Imported: r.Imported,
			})
		}
	}
	return held
}

// currentStates returns what the states add to the run's plans.
func (r *run) currentStates(states []*input.Unit) []*fact.Inventory {
	return fact.Current(rootsOf(r.units), rootsOf(states))
}

func rootsOf(units []*input.Unit) []fact.Root {
	var roots []fact.Root
	for _, u := range units {
		if kept, ok := u.Plan.(*plan); ok {
			roots = append(roots, fact.Root{Inventory: kept.Inventory, Held: kept.held})
		}
	}
	return roots
}

// leaveOutContext keeps the report to the clusters that the plans name or change.
func (r *run) leaveOutContext(facts *eks.Model) {
	if len(facts.States) == 0 {
		return
	}
	idle := map[[2]string]bool{}
	for _, c := range facts.Clusters {
		if c.Bystander {
			idle[[2]string{c.Name, c.ARN}] = true
		}
	}
	r.report.LeaveOut(idle)
	if unplaced := r.unplacedStates(facts); len(unplaced) > 0 && len(r.report.Clusters) > 0 {
		r.report.Notes = append(r.report.Notes,
			"nothing shows which cluster the Kubernetes objects of these states are "+
				"in, so they count for none. Give that cluster's state, or plan them too: "+suggest.Abridged(unplaced))
	}
}

// unplacedStates lists the states with a provider that reaches no cluster that has a name.
func (r *run) unplacedStates(facts *eks.Model) []string {
	isNamed := map[string]bool{}
	for _, c := range facts.Clusters {
		isNamed[c.ID] = c.Account != "" || len(c.Resources) > 0
	}
	var paths []string
	for _, provider := range facts.Providers {
		if r.isState(provider.Plan) && !isNamed[provider.Cluster] {
			paths = append(paths, provider.Plan)
		}
	}
	return slices.Compact(paths)
}

// withErrorsThatAGuessHides puts back each error that is gone only because a state's objects were guessed to be in its
// cluster. Such a guess may add a warning, but must not let a lock-out pass.
func (r *run) withErrorsThatAGuessHides(
	ctx context.Context, findings []finding.Finding, facts *eks.Model,
) []finding.Finding {
	isAtStake := map[string]bool{}
	for _, c := range facts.Clusters {
		if c.HasGuessedObjects && !c.Bystander {
			isAtStake[c.ID] = true
		}
	}
	if len(isAtStake) == 0 {
		return findings
	}
	unguessed := slices.Clone(r.inventories)
	for i, inventory := range unguessed {
		if inventory.Origin == eks.FromState {
			unguessed[i] = cmp.Or(inventory.Cautious, inventory)
		}
	}
	judge := func(other views) []finding.Finding { return r.evaluateBuiltin(ctx, other) }
	for _, sure := range r.withoutStanding(judge(r.model(unguessed)), judge) {
		if sure.Severity != finding.Error || !isAtStake[sure.ClusterARN] {
			continue
		}
		i := slices.IndexFunc(findings, func(f finding.Finding) bool { return f.Site() == sure.Site() })
		if i < 0 {
			findings = append(findings, sure)
		} else if findings[i].Severity != finding.Error {
			findings[i] = sure
		}
	}
	return findings
}
