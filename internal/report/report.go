// Package report holds the result of a run, and writes it in each format.
package report

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/model"
)

// FormatVersion is the version of the JSON format. Fields are added without a change to it.
const FormatVersion = "1.0"

// Report is the result of one run.
type Report struct {
	FormatVersion string `json:"format_version"`
	// Verdict is Block, too, when there are Problems.
	Verdict  Verdict           `json:"verdict"`
	Findings []Finding         `json:"findings"`
	Waived   []Finding         `json:"waived"`
	Access   []model.AccessRow `json:"access"`
	Plans    []string          `json:"plans"`
	Clusters []Cluster         `json:"clusters"`
	// Problems says what could not be checked. Any one makes the exit status 2.
	Problems []string `json:"problems"`
	// Notes holds remarks on the run itself, such as a replaced rule or unusable source.
	Notes []string `json:"notes"`

	// Audit is true when live clusters were checked with no plan.
	Audit bool `json:"-"`
	// Audited holds the clusters of an audit, to be drawn.
	Audited []model.Cluster `json:"-"`
	// FailOn is the least severity that blocks.
	FailOn Severity `json:"-"`
	// Rules describes the rules, by ID.
	Rules map[string]Rule `json:"-"`
}

// Cluster is a cluster that the run covered.
type Cluster struct {
	Name string `json:"name"`
	ARN  string `json:"arn,omitempty"`
	// Mode is its authentication mode after the apply.
	Mode string `json:"mode"`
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

// Severity is the level of a finding.
type Severity string

// The severities. Never is a threshold that no finding reaches.
const (
	Note    Severity = "note"
	Warning Severity = "warning"
	Error   Severity = "error"
	Never   Severity = "never"
)

// Rank orders severities, from Note upwards.
func (s Severity) Rank() int { return slices.Index([]Severity{Note, Warning, Error, Never}, s) }

// Finding is one thing that a rule has to say.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Message  string   `json:"message"`
	Fix      string   `json:"fix"`
	// HCL is the fix as a change to the configuration.
	HCL string `json:"fix_hcl,omitempty"`
	// Recovery says what to do about a run that has failed already.
	Recovery    string    `json:"recovery,omitempty"`
	Fingerprint string    `json:"fingerprint"`
	Plan        string    `json:"plan"`
	Address     string    `json:"address"`
	Cluster     string    `json:"cluster,omitempty"`
	ClusterARN  string    `json:"cluster_arn,omitempty"`
	Principal   string    `json:"principal,omitempty"`
	Location    *Location `json:"location,omitempty"`
	Chain       []Step    `json:"chain,omitempty"`
	// Also holds the messages of the findings that have the same cause, and that this one stands for.
	Also []string `json:"also,omitempty"`
	// Existing is true for a fault that predates the plan.
	Existing bool `json:"existing,omitzero"`
	// Live is true when the finding rests on something that was read from the account.
	Live bool `json:"live,omitzero"`
	// Reason and AcceptedBy say why a finding is waived, and by whom if it was accepted in a comment.
	Reason     string `json:"reason,omitempty"`
	AcceptedBy string `json:"accepted_by,omitempty"`
	// WaiverExpired is the last day of a waiver that would have covered it.
	WaiverExpired string `json:"waiver_expired,omitempty"`

	// Attribute narrows the address, to find the line.
	Attribute string `json:"-"`
	// Diagnosis is true when the finding explains an error in a run's output.
	Diagnosis bool `json:"-"`
}

// Step is one link in the chain from a cause to its effect.
type Step struct {
	Text     string    `json:"text"`
	Plan     string    `json:"plan,omitempty"`
	Address  string    `json:"address,omitempty"`
	Location *Location `json:"location,omitempty"`
	// Live is true when the fact was read from the account.
	Live      bool   `json:"live,omitzero"`
	Attribute string `json:"-"`
}

// Location is a line of a file that the user wrote.
type Location struct {
	File string `json:"file"`
	Line int    `json:"line"`
	// Text is the line, or empty if it may not be shown. Start and End delimit the cause within it.
	Text       string `json:"-"`
	Start, End int    `json:"-"`
}

func (l *Location) String() string { return fmt.Sprintf("%s:%d", l.File, l.Line) }

// Identify sets the fingerprint, from what a re-plan leaves as it is. Users store it: never change the recipe.
func (f *Finding) Identify() {
	parts := []string{f.Rule, f.Plan, f.Address, cmp.Or(f.ClusterARN, f.Cluster), f.Principal}
	if f.Address == "" {
		parts = append(parts, f.Message)
	}
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	f.Fingerprint = hex.EncodeToString(sum[:6])
}

// Compare orders findings for reading: the worst first, and new ones before old ones.
func Compare(a, b Finding) int {
	age := map[bool]int{true: 1}
	return cmp.Or(b.Severity.Rank()-a.Severity.Rank(), age[a.Existing]-age[b.Existing], strings.Compare(a.Plan, b.Plan),
		strings.Compare(a.Cluster, b.Cluster), strings.Compare(a.Rule, b.Rule), strings.Compare(a.Principal, b.Principal),
		strings.Compare(a.Address, b.Address), strings.Compare(a.Message, b.Message), strings.Compare(a.ClusterARN, b.ClusterARN))
}

// Blocks reports whether a finding fails the run. A fault that predates a plan never does.
func (r *Report) Blocks(f Finding) bool {
	return f.Severity.Rank() >= r.FailOn.Rank() && !r.isOld(f)
}

func (r *Report) isOld(f Finding) bool { return f.Existing && !r.Audit }

// Conclude sorts the report and sets its verdict.
func (r *Report) Conclude() {
	r.FormatVersion, r.FailOn, r.Verdict = FormatVersion, cmp.Or(r.FailOn, Error), Pass
	slices.SortStableFunc(r.Findings, Compare)
	slices.SortStableFunc(r.Waived, Compare)
	slices.Sort(r.Notes)
	r.Notes = slices.Compact(r.Notes)
	if len(r.Problems) > 0 || slices.ContainsFunc(r.Findings, r.Blocks) {
		r.Verdict = Block
	} else if len(r.Findings) > 0 && r.Findings[0].Severity != Note {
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
