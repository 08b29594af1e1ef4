package finding

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Guesses holds what was assumed, by plan and then by the address of the resource.
type Guesses map[string]map[string][]string

// Lower makes a warning of each error that rests on a guess: one whose subject comes to no harm in the findings of
// the cautious reading, which guessed nothing. It says what was assumed.
func Lower(findings, cautious []Finding, guesses Guesses) {
	harmed := map[subject]bool{}
	for _, f := range cautious {
		if f.Severity == Error {
			harmed[subject{rule: f.Rule, plan: f.Plan, address: f.Address}], harmed[subject{cluster: f.ClusterARN, principal: f.Principal}] = true, f.Principal != ""
		}
	}
	for i, f := range findings {
		isCertain := harmed[subject{rule: f.Rule, plan: f.Plan, address: f.Address}] || harmed[subject{cluster: f.ClusterARN, principal: f.Principal}]
		if f.Severity == Error && !isCertain {
			findings[i].Severity, findings[i].Assumes = Warning, slices.Concat(f.Assumes, guesses.behind(f))
			if f.Address != "" { // without one, the message is part of the fingerprint
				findings[i].Message = strings.Replace(f.Message, " will ", " may ", 1)
			}
		}
	}
}

// subject is what an error is about: one rule's resource, or a principal under any rule.
type subject struct{ rule, plan, address, cluster, principal string }

// behind lists the guesses about the resources that a finding names. Failing that, it lists the first few of all.
func (g Guesses) behind(f Finding) []string {
	const shown = 3
	found := slices.Clone(g[f.Plan][f.Address])
	for _, step := range f.Chain {
		found = append(found, g[cmp.Or(step.Plan, f.Plan)][step.Address]...)
	}
	for _, plan := range append([]string{f.Plan}, slices.Sorted(maps.Keys(g))...) {
		if len(found) == 0 {
			found = slices.Concat(slices.Collect(maps.Values(g[plan]))...)
		}
	}
	found = slices.Compact(slices.Sorted(slices.Values(found)))
	return found[:min(len(found), shown)]
}
