package finding

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Certainty says whether the facts behind a finding include a guess.
type Certainty string

// The certainties.
const (
	// Known is for a finding that stands without any guess.
	Known Certainty = "known"
	// Assumed is for one that takes something for granted, and lists it.
	Assumed Certainty = "assumed"
	// Unchecked is for a finding in a run with guesses that was not judged again without them. Only errors are.
	Unchecked Certainty = "unchecked"
)

// Guesses holds what was assumed, by plan and then by the address of the resource.
type Guesses map[string]map[string][]string

// Lower settles the certainty of the findings of a run in which something was guessed. An error rests on a guess if
// its subject comes to no harm in the cautious reading, which guessed nothing. It becomes a warning that says what was
// assumed. judgeCautiously is called only if there is an error, and if it fails, every error stands.
func Lower(findings []Finding, guesses Guesses, judgeCautiously func() ([]Finding, error)) error {
	if len(guesses) == 0 {
		return nil
	}
	for i, f := range findings {
		if f.Certainty != Assumed {
			findings[i].Certainty = Unchecked
		}
	}
	if !slices.ContainsFunc(findings, Finding.isError) {
		return nil
	}
	cautious, err := judgeCautiously()
	if err != nil {
		return err
	}
	harmed := harmedIn(cautious, findings)
	for i, f := range findings {
		switch {
		case !f.isError():
		case !slices.ContainsFunc(f.subjects(), func(s subject) bool { return harmed[s] }):
			findings[i].lower(guesses.behind(f))
		case f.Certainty == Unchecked:
			findings[i].Certainty = Known
		}
	}
	return nil
}

func (f Finding) isError() bool { return f.Severity == Error }

func (f *Finding) lower(assumptions []string) {
	f.Severity, f.Certainty, f.Assumes = Warning, Assumed, slices.Concat(f.Assumes, assumptions)
	if f.Address != "" { // without one, the message is part of the fingerprint
		f.Message = strings.Replace(f.Message, " will ", " may ", 1)
	}
}

// subject is what an error is about: one rule's resource, or a principal under any rule.
type subject struct{ rule, plan, address, cluster, principal, message string }

// subjects lists what would confirm the finding, were it harmed.
func (f Finding) subjects() []subject {
	site := subject{rule: f.Rule, plan: f.Plan, address: f.Address}
	switch {
	case f.Principal != "":
		return []subject{site, {cluster: f.ClusterARN, principal: f.Principal}}
	case f.Address == "" && f.Cluster == "": // a bare message, of which one rule may give many
		return []subject{site, {rule: f.Rule, plan: f.Plan, message: f.Message}}
	}
	return []subject{site}
}

// harmedIn returns the subjects of the cautious reading's errors. A bare message that both readings give confirms only
// itself. One that the first reading lacks may be any of its rule's in other words, and so confirms them all.
func harmedIn(cautious, first []Finding) map[subject]bool {
	said, harmed := map[subject]bool{}, map[subject]bool{}
	for _, f := range first {
		said[subject{rule: f.Rule, plan: f.Plan, message: f.Message}] = true
	}
	for _, f := range cautious {
		if !f.isError() {
			continue
		}
		subjects := f.subjects()
		if last := subjects[len(subjects)-1]; said[last] {
			subjects = []subject{last}
		}
		for _, s := range subjects {
			harmed[s] = true
		}
	}
	return harmed
}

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
