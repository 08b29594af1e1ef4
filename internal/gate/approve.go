package gate

import (
	"context"
	"slices"

	"github.com/eksgate/eksgate/internal/approval"
	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/finding/locate"
)

// holdAgainstApproval keeps accepted what the approved reports list so, and adds a finding for whatever they lack.
// It returns, by the fingerprint of each that is about another finding, the fingerprint of that one.
func (r *run) holdAgainstApproval(ctx context.Context) (about map[string]string) {
	if r.Approved == nil {
		return nil
	}
	approved, err := r.Approved(ctx)
	if !r.ok(err) {
		return nil
	}
	if !r.NoWaivers {
		standing, accepted, _ := finding.Accept(r.report.Findings, approved.Accepted(&r.report))
		r.report.Findings, r.report.Waived = standing, append(r.report.Waived, accepted...)
	}
	about = map[string]string{}
	var found []finding.Finding
	for _, news := range approved.Unreviewed(&r.report) {
		news.Identify()
		found, about[news.Fingerprint] = append(found, news.Finding), news.About
	}
	found = r.applyLevels(found)
	locate.Findings(found, r.units, r.secrets)
	if len(found) > 0 { // otherwise nobody is left wondering why
		r.report.Notes = append(r.report.Notes, approved.Notes...)
	}
	r.report.Findings = append(r.report.Findings, r.waived(found)...)
	return about
}

// dropReviewed takes a finding that was accepted just now as reviewed too.
func (r *run) dropReviewed(about map[string]string) {
	isAccepted := map[string]bool{}
	for _, f := range r.report.Waived {
		isAccepted[f.Fingerprint] = true
	}
	r.report.Findings = slices.DeleteFunc(r.report.Findings, func(f finding.Finding) bool {
		return f.Rule == approval.Rule && isAccepted[about[f.Fingerprint]]
	})
}
