package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/support/inert"
)

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// tally counts findings by severity: "2 errors and 1 warning".
func tally(findings []finding.Finding, include func(finding.Finding) bool) string {
	var parts []string
	for _, severity := range []finding.Severity{finding.Error, finding.Warning} {
		if n := len(filter(findings, func(f finding.Finding) bool {
			return f.Severity == severity && include(f)
		})); n > 0 {
			parts = append(parts, counted(n, string(severity)))
		}
	}
	return strings.Join(parts, " and ")
}

func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

// Headline gives the outcome in a few words, and how much of the plans it rests on.
func (r *Report) Headline() string { return r.outcome() + r.extent() }

func (r *Report) outcome() string {
	switch {
	case len(r.Problems) > 0:
		return "could not check everything"
	case r.Compared != nil && len(r.Findings) > 0:
		return counted(len(r.Findings), "difference") + " from the report"
	case r.Compared != nil:
		return "as the report foretold"
	case r.Verdict == Block:
		return "blocked by " + tally(r.Findings, r.Blocks)
	case r.Verdict == Warn:
		return "passed with " + tally(r.Findings, func(finding.Finding) bool { return true })
	case len(r.Clusters)+len(r.States)+len(r.Findings)+len(r.Waived)+len(r.Workloads)+len(r.Coverage.NotJudged) == 0:
		return "passed, found nothing about EKS"
	}
	return "passed"
}

// scope says what was checked: "3 plans (2 clean), 1 cluster".
func (r *Report) scope() string {
	parts := []string{counted(len(r.Clusters), "cluster")}
	if len(r.States) > 0 {
		parts = append([]string{counted(len(r.States), "state")}, parts...)
	}
	if !r.Audit {
		plans, flagged := counted(len(r.Plans), "plan"), map[string]bool{}
		for _, f := range r.Findings {
			flagged[f.Plan] = flagged[f.Plan] || f.Severity != finding.Note
		}
		clean := len(filter(r.Plans, func(plan string) bool { return !flagged[plan] }))
		if len(r.Plans) > 1 {
			plans += fmt.Sprintf(" (%d clean)", clean)
		}
		parts = append([]string{plans}, parts...)
	}
	if len(r.Waived) > 0 {
		parts = append(parts, fmt.Sprintf("%d waived", len(r.Waived)))
	}
	return strings.Join(parts, ", ")
}

// Prominent reports whether a finding is news: an error or warning that the plan brings.
func (r *Report) Prominent(f finding.Finding) bool { return f.Severity != finding.Note && !r.isOld(f) }

// Noteworthy reports whether the run has anything to tell a pull request.
func (r *Report) Noteworthy() bool {
	return len(r.Problems) > 0 || slices.ContainsFunc(r.Findings, r.Prominent) || len(r.Impact) > 0 ||
		len(r.tables(inTerminal)) > 0
}

// awsAuthDependents lists, for a cluster in mixed mode, who still gets in through aws-auth.
func (r *Report) awsAuthDependents() []eks.AccessRow {
	mixed := map[Cluster]bool{}
	for _, cluster := range r.Clusters {
		mixed[Cluster{Name: cluster.Name, ARN: cluster.ARN}] = cluster.Mode == string(eks.MixedMode)
	}
	return filter(r.Access, func(row eks.AccessRow) bool {
		return row.AfterVia == eks.ViaAWSAuth && mixed[Cluster{Name: row.Cluster, ARN: row.ClusterARN}]
	})
}

// remark is a labelled line that follows a finding's chain.
type remark struct{ label, text string }

func remarks(f finding.Finding) []remark {
	var all []remark
	for _, also := range f.Also {
		all = append(all, remark{"also", also})
	}
	for _, assumption := range f.Assumes {
		all = append(all, remark{"assumes", assumption})
	}
	if f.WaiverExpired != "" {
		all = append(all, remark{"waiver", "it expired after " + f.WaiverExpired})
	}
	return filter(append(all, remark{"fix", f.Fix}, remark{"then", f.Then}, remark{"recovery", f.Recovery}),
		func(r remark) bool { return r.text != "" })
}

func whyWaived(f finding.Finding) string {
	if f.AcceptedBy != "" {
		return "accepted by " + f.AcceptedBy + ": " + f.Reason
	}
	return f.Reason
}

// sentenceOf returns a step's text, with the plan that it is in where that is not the finding's own.
func sentenceOf(s finding.Step, f finding.Finding) string {
	text := s.Text
	if s.Plan != "" && s.Plan != f.Plan {
		text += " (in " + s.Plan + ")"
	}
	if s.Live {
		text += " (read live)"
	}
	return text
}

// Details gives a finding's chain and fix as plain lines, for formats that have a place for a message only.
func Details(f finding.Finding) string {
	var lines []string
	for _, step := range f.Chain {
		lines = append(lines, "- "+inert.Text(sentenceOf(step, f)))
	}
	for _, remark := range remarks(f) {
		lines = append(lines, remark.label+": "+inert.Text(remark.text))
	}
	for line := range strings.Lines(f.HCL) {
		lines = append(lines, "    "+inertLine(line))
	}
	return strings.Join(lines, "\n")
}
