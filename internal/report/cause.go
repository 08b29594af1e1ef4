package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/finding"
)

// fewestFolded is the number of findings from which their cause is told once. Two are short enough to read in full.
const fewestFolded = 3

// story is a finding as it is told to a person, with the others that have the same cause.
type story struct {
	finding.Finding
	others []finding.Finding
}

// cause is what the findings of a story have in common.
type cause struct {
	rule, plan, address, cluster, firstStep, fix, assumes string
	severity                                              finding.Severity
	existing                                              bool
}

func causeOf(f finding.Finding) (c cause, isKnown bool) {
	if f.Address == "" || len(f.Chain) == 0 {
		return c, false
	}
	return cause{
		rule: f.Rule, plan: f.Plan, address: f.Address, cluster: f.ClusterARN, firstStep: f.Chain[0].Text, fix: f.Fix,
		assumes: strings.Join(f.Assumes, "\n"), severity: f.Severity, existing: f.Existing,
	}, true
}

// stories keeps the order of the findings.
func stories(findings []finding.Finding) []story {
	byCause := map[cause][]finding.Finding{}
	for _, f := range findings {
		if c, isKnown := causeOf(f); isKnown {
			byCause[c] = append(byCause[c], f)
		}
	}
	var all []story
	isTold := map[cause]bool{}
	for _, f := range findings {
		switch c, _ := causeOf(f); {
		case len(byCause[c]) < fewestFolded:
			all = append(all, story{Finding: f})
		case !isTold[c]:
			all, isTold[c] = append(all, together(f, byCause[c][1:])), true
		}
	}
	return all
}

// together gives the first finding the fixes of them all.
func together(first finding.Finding, others []finding.Finding) story {
	first.Message += fmt.Sprintf(", and %d more have the same cause", len(others))
	fixes := []string{first.HCL}
	for _, other := range others {
		if !slices.Contains(fixes, other.HCL) {
			fixes = append(fixes, other.HCL)
		}
	}
	first.HCL = strings.TrimSpace(strings.Join(fixes, "\n\n"))
	return story{first, others}
}

func fingerprints(findings []finding.Finding) []string {
	return slices.Compact(each(findings, func(f finding.Finding) string { return f.Fingerprint }))
}

func (s story) fingerprints() []string {
	return fingerprints(append([]finding.Finding{s.Finding}, s.others...))
}
