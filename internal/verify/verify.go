// Package verify holds what a report foretold against what the account shows after the apply.
package verify

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/redact"
	"github.com/eksgate/eksgate/internal/report"
	"github.com/eksgate/eksgate/internal/support/version"
)

// Rule is the ID of the findings about a difference.
const Rule = "not-as-foretold"

// Result is the outcome of a comparison.
type Result struct {
	Differences []finding.Finding
	Compared    int
	// Skipped names what the report foretold, and the account cannot show. Unread names what only a read of a
	// cluster's own endpoint could have shown.
	Skipped, Unread []string
}

// site is one cluster, as it was foretold and as it is.
type site struct {
	*Result
	foretold report.Cluster
	seen     *eks.Cluster
	// findings holds those of the report, and faults those that the rules find in the account today.
	findings, faults []finding.Finding
}

// Compare takes the model of the account, and the faults that an audit finds in it.
func Compare(foretold *report.Report, seen *eks.Model, faults []finding.Finding) Result {
	var result Result
	for _, c := range foretold.Clusters {
		if !eks.IsClusterName(c.Name) {
			result.Skipped = append(result.Skipped, "cluster "+c.Name)
			continue
		}
		s := &site{
			Result: &result, foretold: c, findings: slices.Concat(foretold.Findings, foretold.Waived), faults: faults,
		}
		isIt := func(other eks.Cluster) bool { return other.Name == c.Name && (c.ARN == "" || other.ARN == c.ARN) }
		if i := slices.IndexFunc(seen.Clusters, isIt); i >= 0 {
			s.seen = &seen.Clusters[i]
		}
		if s.compareCluster() {
			s.compareHealth(foretold.Impact)
			s.compareAccess(foretold.Access, seen.Access)
			s.compareWorkloads(foretold.Workloads, seen.Workloads)
		}
	}
	return result
}

func (s *site) wasOnIt(name, arn string) bool {
	return name == s.foretold.Name && arn == s.foretold.ARN
}

// difference is one thing that is not as it was foretold.
type difference struct {
	// subject is what it is about, and kind says the same with no name.
	subject, kind string
	// foretold and seen are in the report's words. Without names, they go into a bug report.
	foretold, seen outcome
	principal      string
	workload       string
	wayBack        string
}

type outcome struct{ text, nameless string }

func plain(text string) outcome { return outcome{text, text} }

// hold counts a comparison, and records its difference if there is one.
func (s *site) hold(agrees bool, d difference) {
	s.Compared++
	if agrees {
		return
	}
	f := finding.Finding{
		Rule: Rule, Severity: finding.Error, Certainty: finding.Known, Live: true,
		Outcome: d.subject + " " + d.seen.text,
		Message: fmt.Sprintf("%s is not as foretold on cluster %s", d.subject, s.foretold.Name),
		Cluster: s.foretold.Name, ClusterARN: s.foretold.ARN, Principal: d.principal, Workload: d.workload,
		Chain: []finding.Step{{Text: "foretold: " + d.foretold.text}, {Text: "seen: " + d.seen.text}},
		Fix:   "read the apply's output with eksgate check, and plan again", Recovery: d.wayBack,
	}
	rules := "no rule"
	if said := s.about(d, s.findings); len(said) > 0 {
		f.Chain = append(f.Chain, finding.Step{Text: "the report said, by " + said[0].Rule + ": " + said[0].Message})
		rules = "the rule " + said[0].Rule
	}
	if faults := s.about(d, s.faults); len(faults) > 0 {
		f.Chain = append(f.Chain, finding.Step{Text: "an audit says, by " + faults[0].Rule + ": " + faults[0].Message})
		f.Fix, rules = faults[0].Fix, rules+", and an audit finds "+faults[0].Rule
	}
	mode := known(eks.Mode(s.foretold.Mode), eks.APIMode, eks.MixedMode, eks.ConfigMapMode)
	f.Chain = append(f.Chain, finding.Step{Text: fmt.Sprintf(
		"for a bug report: eksgate %s foretold %q for %s in mode %s by %s, and saw %q",
		version.String(), d.foretold.nameless, d.kind, mode, rules, d.seen.nameless)})
	f.Identify()
	s.Differences = append(s.Differences, f)
}

// known keeps a word of the report out of a bug report, unless it is one of some.
func known[T ~string](word T, words ...T) string {
	if !slices.Contains(words, word) {
		return "unknown"
	}
	return string(word)
}

func (s *site) about(d difference, findings []finding.Finding) []finding.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool {
		isItsOwn := d.workload != "" && f.Workload == d.workload || d.principal != "" && f.Principal == d.principal
		return f.Cluster != s.foretold.Name || !isItsOwn
	})
}

// standIn fits, in a quoted text, what stands for a part of a name that the plan did not show.
var standIn = regexp.MustCompile(`\\\(new(-\d+)?\\\)|:\\\*:`)

// fits reports whether a name in the account can be the one that a report gives.
func fits(foretold, seen string) bool {
	if !strings.ContainsAny(foretold, "(*") {
		return strings.EqualFold(foretold, seen)
	}
	pattern := standIn.ReplaceAllStringFunc(regexp.QuoteMeta(foretold), func(text string) string {
		return map[bool]string{true: `:\d+:`, false: `.+`}[text[0] == ':']
	})
	isMatch, _ := regexp.MatchString("^"+pattern+"$", seen) // an invalid text fits nothing
	return isMatch
}

// isComparable is false for a name that is hidden, or that is unknown as a whole.
func isComparable(name string) bool {
	return !redact.HoldsAlias(name) && !strings.HasPrefix(name, "(") && name != "unknown"
}
