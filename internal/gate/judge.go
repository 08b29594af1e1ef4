package gate

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/eksgate/eksgate/internal/config"
	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/policy/builtin"
	"github.com/eksgate/eksgate/internal/policy/custom"
)

// evaluate runs the built-in rules and the user's own, side by side, and lowers their errors that rest on a guess.
func (r *run) evaluate(ctx context.Context, facts views) []finding.Finding {
	r.listRules()
	var own []finding.Finding
	var ownErr error
	var group sync.WaitGroup
	if r.settings.custom != nil {
		group.Go(func() { own, ownErr = r.evaluateCustom(ctx, facts) })
	}
	findings := r.evaluateBuiltin(ctx, facts)
	group.Wait()
	r.ok(ownErr)
	findings = r.withoutStanding(findings, func(other views) []finding.Finding { return r.evaluateBuiltin(ctx, other) })
	findings = r.withErrorsThatAGuessHides(ctx, findings, facts.shown)
	own = r.withoutStanding(own, func(other views) []finding.Finding {
		// Where a rule fails without the changes, what it found with them stands.
		found, _ := r.judgeCustom(ctx, other, nil)
		return found
	})
	guesses, cautious := r.guesses()
	r.ok(finding.Lower(findings, guesses, func() ([]finding.Finding, error) {
		return cautious().judge(ctx, builtin.Judge)
	}))
	// A user's rule that fails on an unknown has still judged the plan, so its errors stand and the run is checked.
	_ = finding.Lower(own, guesses, func() ([]finding.Finding, error) { return r.evaluateCustom(ctx, cautious()) })
	r.maskAssumptions(findings)
	r.maskAssumptions(own)
	if custom := r.settings.custom; custom != nil {
		// An error in a log is a failed run whatever rule explains it, so that finding stays.
		findings = slices.DeleteFunc(findings, func(f finding.Finding) bool {
			_, replaced := custom.Rules[f.Rule]
			explainsFailure := f.Diagnosis && f.Rule != finding.RunFailed
			return replaced && !explainsFailure
		})
		findings = append(findings, own...)
	}
	return findings
}

func (r *run) evaluateBuiltin(ctx context.Context, facts views) []finding.Finding {
	findings, err := facts.judge(ctx, builtin.Judge)
	r.ok(err)
	return findings
}

// guesses returns what was guessed in the plans, and their model without it, which is built only if it is asked for.
func (r *run) guesses() (finding.Guesses, func() views) {
	guesses, cautious := finding.Guesses{}, slices.Clone(r.inventories)
	for i, inventory := range r.inventories {
		if inventory.Cautious != nil {
			cautious[i], guesses[inventory.Plan.Path] = inventory.Cautious, inventory.Assumptions
			cautious[i].Plan = inventory.Plan // with the errors of its log
		}
	}
	return guesses, sync.OnceValue(func() views { return r.model(cautious) })
}

func (r *run) maskAssumptions(findings []finding.Finding) {
	for _, f := range findings {
		for i, assumption := range f.Assumes {
			f.Assumes[i] = r.secrets.Text(assumption)
		}
	}
}

func (r *run) evaluateCustom(ctx context.Context, facts views) ([]finding.Finding, error) {
	var plans []custom.RawPlan
	for _, u := range r.units {
		if kept, ok := u.Plan.(*plan); ok {
			plans = append(plans, custom.RawPlan{Path: u.Name, Sections: kept.raw})
		}
	}
	if len(plans) == 0 && !r.report.Audit {
		return nil, nil
	}
	return r.judgeCustom(ctx, facts, plans)
}

func (r *run) judgeCustom(ctx context.Context, facts views, plans []custom.RawPlan) ([]finding.Finding, error) {
	findings, err := facts.judge(ctx, func(ctx context.Context, model *eks.Model) ([]finding.Finding, error) {
		return r.settings.custom.Judge(ctx, model, plans)
	})
	if err != nil {
		err = errors.New(r.secrets.Text(err.Error()))
	}
	for i := range findings {
		r.maskAll(&findings[i], facts.shown)
	}
	return findings, err
}

// withClusters gives each finding its cluster's name and ARN, whichever a rule gave, and a plan where it gave none.
func withClusters(findings []finding.Finding, facts *eks.Model) []finding.Finding {
	clusters := map[string][]*eks.Cluster{}
	for i, cluster := range facts.Clusters {
		for _, key := range []string{cluster.ID, cluster.Name} {
			clusters[key] = append(clusters[key], &facts.Clusters[i])
		}
	}
	for i := range findings {
		f := &findings[i]
		if named := clusters[f.Cluster]; len(named) == 1 {
			f.Cluster, f.ClusterARN = named[0].Name, named[0].ID
			if f.Plan == "" {
				f.Plan = planOf(named[0], f.Principal)
			}
		}
		if f.Plan == "" && len(facts.Plans) == 1 {
			f.Plan = facts.Plans[0].Path
		}
	}
	return findings
}

// planOf returns the plan that grants a principal its access, or else the one that holds the cluster.
func planOf(cluster *eks.Cluster, principal string) string {
	for _, p := range cluster.Principals {
		if p.ARN == principal && len(p.Grants) > 0 && p.Grants[0].Plan != "" {
			return p.Grants[0].Plan
		}
	}
	return cluster.Plan
}

// reduce leaves one finding for each cause.
func (r *run) reduce(findings []finding.Finding) []finding.Finding {
	precedence := map[string]finding.Precedence{}
	for id, rule := range r.settings.rules {
		precedence[id] = finding.Precedence{Family: rule.Family, Supersedes: rule.Supersedes}
	}
	return finding.Reduce(findings, precedence)
}

// applyLevels sets the levels that the config asks for. A fault that predates the plan is a warning at most,
// so that a team can adopt the gate with no baseline. To an audit, such faults are the point.
func (r *run) applyLevels(findings []finding.Finding) []finding.Finding {
	var kept []finding.Finding
	for _, f := range findings {
		level, configured := r.levelOf(f.Rule, f)
		if f.Diagnosis { // the run has failed, whatever the team thinks of the rule that explains why
			level, configured = r.levelOf(finding.RunFailed, f)
		}
		if level == config.Off {
			continue
		}
		if configured {
			f.Severity = finding.Severity(level)
		}
		if f.Existing && f.Severity == finding.Error && !r.report.Audit {
			f.Severity = finding.Warning
		}
		kept = append(kept, f)
	}
	return kept
}

// levelOf asks the config about the finding's cluster by its real name, which the report may show only by an alias.
func (r *run) levelOf(rule string, f finding.Finding) (config.Level, bool) {
	return r.settings.config.LevelOf(rule, cmp.Or(f.Real.Cluster, f.Cluster), cmp.Or(f.Real.ClusterARN, f.ClusterARN))
}
