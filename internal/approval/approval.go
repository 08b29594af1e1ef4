// Package approval holds the plan of an apply against the report that a reviewer saw, and says what is new in it.
package approval

import (
	"cmp"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/report"
)

// Rule is the ID of the findings about what nobody has seen.
const Rule = "not-reviewed"

// Approval is all that some reports showed.
type Approval struct {
	Claims []Claim
	// Notes says why something that might have been an approval is none.
	Notes []string
}

// Of takes a report as approved.
func Of(r *report.Report) *Approval {
	a := &Approval{}
	for _, shown := range slices.Concat(findingsOf(r, r.Findings), changesOf(r)) {
		a.Claims = append(a.Claims, shown.Claim)
	}
	for _, shown := range findingsOf(r, r.Waived) {
		shown.AcceptedBy, shown.Reason = shown.origin.AcceptedBy, cmp.Or(shown.origin.Reason, "it was accepted")
		a.Claims = append(a.Claims, shown.Claim)
	}
	return a
}

// Add takes in another approval.
func (a *Approval) Add(other *Approval) {
	a.Claims, a.Notes = append(a.Claims, other.Claims...), append(a.Notes, other.Notes...)
}

// Accepted returns an acceptance for each finding that the approved reports list as accepted or waived. A waiver that
// has expired since is not revived.
func (a *Approval) Accepted(r *report.Report) (acceptances []finding.Acceptance) {
	accepted := newLedger(slices.DeleteFunc(slices.Clone(a.Claims), func(c Claim) bool { return c.Reason == "" }))
	for _, now := range findingsOf(r, r.Findings) {
		isSame := func(c Claim) bool { return now.origin.FingerprintAt(c.Site) == c.Fingerprint }
		if c, ok := accepted.take(now.Claim, isSame); ok && now.origin.WaiverExpired == "" {
			acceptances = append(acceptances, finding.Acceptance{
				Fingerprint: now.Fingerprint, By: c.AcceptedBy, Reason: c.Reason,
			})
		}
	}
	return acceptances
}

// News is something that no approved report shows.
type News struct {
	finding.Finding
	// About is the fingerprint of the finding that is new, if it is one.
	About string
}

// Unreviewed returns a finding for each finding, principal, workload and impact that has something new.
func (a *Approval) Unreviewed(r *report.Report) (news []News) {
	approved := newLedger(a.Claims)
	for _, now := range findingsOf(r, r.Findings) {
		isNoWorse := func(c Claim) bool {
			isWorst := c.Fingerprint == c.Site // the worst that a rule can report has no outcome
			return c.Severity.Rank() >= now.Severity.Rank() &&
				(isWorst || now.origin.FingerprintAt(c.Site) == c.Fingerprint)
		}
		if _, ok := approved.take(now.Claim, isNoWorse); !ok {
			news = append(news, News{unseen(now, now.Fingerprint), now.Fingerprint})
		}
	}
	var fresh [][]shown
	for _, now := range changesOf(r) {
		if _, ok := approved.take(now.Claim, func(Claim) bool { return true }); ok {
			continue
		}
		if last := len(fresh) - 1; last >= 0 && fresh[last][0].subject() == now.subject() {
			fresh[last] = append(fresh[last], now)
		} else {
			fresh = append(fresh, []shown{now})
		}
	}
	for _, parts := range fresh {
		news = append(news, News{Finding: unseenChange(parts)})
	}
	return news
}

// unseenChange has one step for each part that is new. They all go into the fingerprint, so accepting it accepts no
// more.
func unseenChange(parts []shown) finding.Finding {
	var outcome []string
	var chain []finding.Step
	for _, part := range parts {
		outcome = append(outcome, part.What)
		chain = append(chain, finding.Step{
			Text: part.detail, Plan: part.at.Plan, Address: part.at.Address, Attribute: part.at.Attribute,
		})
	}
	f := unseen(parts[0], parts[0].Subject+" "+strings.Join(outcome, "; "))
	f.Chain = chain
	return f
}

func unseen(now shown, outcome string) finding.Finding {
	return finding.Finding{
		Rule: Rule, Severity: finding.Error, Certainty: finding.Known, Outcome: outcome,
		Message: "the approved report does not show " + now.sentence,
		Fix:     "find what has changed since the review, and have that reviewed. If it is meant, accept this finding",
		Plan:    now.origin.Plan, Address: now.origin.Address, Attribute: now.origin.Attribute,
		Cluster: now.Cluster, ClusterARN: now.ARN, Principal: now.origin.Principal, Workload: now.origin.Workload,
		Real: now.origin.Real,
	}
}
