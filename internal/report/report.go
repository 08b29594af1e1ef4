// Package report holds the result of a run, and writes it in each format.
package report

import (
	"cmp"
	"io"
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/finding"
)

// FormatVersion is the version of the JSON format. Fields are added without a change to it.
const FormatVersion = "1.0"

// Report is the result of one run.
type Report struct {
	FormatVersion string `json:"format_version"`
	// Verdict is Block, too, when there are Problems.
	Verdict   Verdict           `json:"verdict"`
	Findings  []finding.Finding `json:"findings"`
	Waived    []finding.Finding `json:"waived"`
	Access    []eks.AccessRow   `json:"access"`
	Workloads []eks.WorkloadRow `json:"workloads"`
	Impact    []ImpactRow       `json:"impact"`
	Durations []Duration        `json:"durations"`
	Plans     []string          `json:"plans"`
	// States lists, sorted, the states that added something to the plans.
	States   []string     `json:"states"`
	Clusters []Cluster    `json:"clusters"`
	Coverage eks.Coverage `json:"coverage"`
	// Compared is set by verify, and counts what it has held against the account.
	Compared *int `json:"compared,omitzero"`
	// Problems says what could not be checked. Any one makes the exit status 2.
	Problems []string `json:"problems"`
	// Notes holds remarks on the run itself, such as a replaced rule or unusable source.
	Notes []string `json:"notes"`

	// Audit is true when live clusters were checked with no plan.
	Audit bool `json:"-"`
	// Audited holds the clusters of an audit, to be drawn.
	Audited []eks.Cluster `json:"-"`
	// FailOn is the least severity that blocks.
	FailOn finding.Severity `json:"-"`
	// Hides, if set, reports whether some lines of source may not be shown.
	Hides func(string) bool `json:"-"`
	// Rules describes the rules, by ID.
	Rules map[string]Rule `json:"-"`
}

// Cluster is a cluster that the run covered.
type Cluster struct {
	Name string `json:"name"`
	ARN  string `json:"arn,omitempty"`
	// Mode is its authentication mode after the apply.
	Mode string `json:"mode"`
	// Version is that of Kubernetes after the apply, if it is known. Deleted is true when the apply leaves no cluster.
	Version string `json:"version,omitempty"`
	Deleted bool   `json:"deleted,omitzero"`
}

// Rule is what a report says about a rule.
type Rule struct{ Title, Description string }

// Verdict is the outcome of a run.
type Verdict string

// The verdicts.
const (
	Pass  Verdict = "pass"
	Warn  Verdict = "warn"
	Block Verdict = "block"
)

// Blocks reports whether a finding fails the run. A fault that predates a plan never does.
func (r *Report) Blocks(f finding.Finding) bool {
	return f.Severity.Rank() >= r.FailOn.Rank() && !r.isOld(f)
}

func (r *Report) isOld(f finding.Finding) bool { return f.Existing && !r.Audit }

// Conclude sorts the report and sets its verdict.
func (r *Report) Conclude() {
	r.FormatVersion, r.FailOn, r.Verdict = FormatVersion, cmp.Or(r.FailOn, finding.Error), Pass
	slices.SortStableFunc(r.Findings, finding.Compare)
	slices.SortStableFunc(r.Waived, finding.Compare)
	slices.Sort(r.Notes)
	r.Notes = slices.Compact(r.Notes)
	if len(r.Problems) > 0 || slices.ContainsFunc(r.Findings, r.Blocks) {
		r.Verdict = Block
	} else if len(r.Findings) > 0 && r.Findings[0].Severity != finding.Note {
		r.Verdict = Warn
	}
}

// ExitCode is 0 when the run passed, 1 when it is blocked, and 2 when something could not be checked.
func (r *Report) ExitCode() int {
	switch {
	case len(r.Problems) > 0:
		return 2
	case r.Verdict == Block:
		return 1
	}
	return 0
}

// Format is one way to write a report.
type Format struct {
	Name, Extension string
	Write           func(io.Writer, *Report) error
}

// Formats lists every format.
var Formats = []Format{
	{"text", "txt", func(w io.Writer, r *Report) error { return WriteText(w, r, false) }},
	{"markdown", "md", func(w io.Writer, r *Report) error {
		_, err := io.WriteString(w, Markdown(r, MarkdownOptions{}))
		return err
	}},
	{"json", "json", func(w io.Writer, r *Report) error { return WriteJSON(w, r) }},
	{"sarif", "sarif", writeSARIF},
	{"junit", "xml", writeJUnit},
}
