package gate

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/eksgate/eksgate/internal/config"
	"github.com/eksgate/eksgate/internal/report"
	"github.com/eksgate/eksgate/internal/wildcard"
)

// waive moves to the waived list each finding that excuse gives a reason.
func (r *run) waive(excuse func(*report.Finding)) {
	var standing []report.Finding
	for _, f := range r.report.Findings {
		if excuse(&f); f.Reason != "" {
			f.WaiverExpired = ""
			r.report.Waived = append(r.report.Waived, f)
		} else {
			standing = append(standing, f)
		}
	}
	r.report.Findings = standing
}

func (r *run) applyWaivers(now time.Time) {
	r.waive(func(f *report.Finding) {
		for _, waiver := range r.settings.config.Waivers {
			switch {
			case !covers(waiver, *f):
			case waiver.Expires.Passed(now):
				f.WaiverExpired = max(f.WaiverExpired, waiver.Expires.String())
			default:
				f.Reason = waiver.Reason
			}
		}
	})
}

func covers(waiver config.Waiver, f report.Finding) bool {
	return wildcard.Match(waiver.Rule, f.Rule) && config.MatchesCluster(waiver.Cluster, f.Cluster, f.ClusterARN) &&
		config.MatchesPrincipal(waiver.Principal, f.Principal) &&
		(waiver.Address == "" || f.Address != "" && wildcard.Match(waiver.Address, f.Address)) &&
		(waiver.Plan == "" || wildcard.Match(displayPath(waiver.Plan), f.Plan))
}

func (r *run) applyAcceptances(ctx context.Context) {
	if r.Accept == nil || !slices.ContainsFunc(r.report.Findings, r.report.Blocks) {
		return
	}
	acceptances := r.Accept(ctx, r.settings.config.Accept)
	r.waive(func(f *report.Finding) {
		if i := slices.IndexFunc(acceptances, func(a Acceptance) bool { return strings.EqualFold(a.Fingerprint, f.Fingerprint) }); i >= 0 {
			f.Reason, f.AcceptedBy = acceptances[i].Reason, acceptances[i].By
		}
	})
}
