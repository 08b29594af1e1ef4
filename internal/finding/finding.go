// Package finding holds what a rule has to say, and decides which findings stand: it drops those that share a cause
// with another, and sets aside those that a waiver or an acceptance covers.
package finding

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/fix"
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
	Rule      string    `json:"rule"`
	Severity  Severity  `json:"severity"`
	Certainty Certainty `json:"certainty"`
	Message   string    `json:"message"`
	Fix       string    `json:"fix"`
	// HCL is the fix as a change to the configuration, and Changes are the typed edits that it is rendered from.
	HCL     string     `json:"fix_hcl,omitempty"`
	Changes []fix.Edit `json:"-"`
	// Edits are those changes as lines of the user's files. Then says what comes after they have been applied.
	Edits []fix.Lines `json:"edits,omitempty"`
	Then  string      `json:"then,omitempty"`
	// Splices make the edits. Without any, NoEdit says why.
	Splices []fix.Splice `json:"-"`
	NoEdit  string       `json:"-"`
	// Recovery says what to do about a run that has failed already.
	Recovery    string `json:"recovery,omitempty"`
	Fingerprint string `json:"fingerprint"`
	Plan        string `json:"plan"`
	Address     string `json:"address"`
	Cluster     string `json:"cluster,omitempty"`
	ClusterARN  string `json:"cluster_arn,omitempty"`
	Principal   string `json:"principal,omitempty"`
	// Workload is NAMESPACE/SERVICE-ACCOUNT, for a finding about one.
	Workload string    `json:"workload,omitempty"`
	Location *Location `json:"location,omitempty"`
	Chain    []Step    `json:"chain,omitempty"`
	// Also holds the messages of the findings that have the same cause, and that this one stands for.
	Also []string `json:"also,omitempty"`
	// Assumes lists what the finding takes for granted, each with what would settle it.
	Assumes []string `json:"assumes,omitempty"`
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
	// StandsAlone is true for a finding that supersedes no other, whatever its rule does.
	StandsAlone bool `json:"-"`
	// Outcome tells apart, in the fingerprint, a smaller and a greater harm that a rule reports at one address.
	Outcome string `json:"-"`
	// Real holds the names that the finding shows only by an alias, so that a waiver can give either.
	Real Names `json:"-"`

	// failure is the severity of the failed run that the finding stands for, if any.
	failure Severity
}

// Names says whom a finding is about.
type Names struct{ Cluster, ClusterARN, Principal string }

// Prose lists the texts that a rule wrote for a reader.
func (f *Finding) Prose() []*string {
	texts := []*string{&f.Message, &f.Fix, &f.HCL, &f.Recovery}
	for i := range f.Chain {
		texts = append(texts, &f.Chain[i].Text)
	}
	for i := range f.Assumes {
		texts = append(texts, &f.Assumes[i])
	}
	for i := range f.Changes {
		texts = append(texts, &f.Changes[i].Then)
	}
	return texts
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

// Compare orders findings for reading: the worst first, and new ones before old ones.
func Compare(a, b Finding) int {
	age := map[bool]int{true: 1}
	return cmp.Or(b.Severity.Rank()-a.Severity.Rank(), age[a.Existing]-age[b.Existing],
		strings.Compare(a.Plan, b.Plan), strings.Compare(a.Cluster, b.Cluster), strings.Compare(a.Rule, b.Rule),
		strings.Compare(a.Principal, b.Principal), strings.Compare(a.Address, b.Address),
		strings.Compare(a.Message, b.Message), strings.Compare(a.ClusterARN, b.ClusterARN))
}
