package gate

import (
	"context"
	"slices"
	"time"

	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/input"
)

func (r *run) applyWaivers(now time.Time) {
	waivers := slices.Clone(r.settings.config.Waivers)
	for i, waiver := range waivers {
		if waiver.Plan != "" {
			waivers[i].Plan = input.DisplayPath(waiver.Plan)
		}
	}
	r.report.Findings, r.report.Waived = finding.Waive(r.report.Findings, waivers, now)
}

func (r *run) applyAcceptances(ctx context.Context) {
	if r.Accept == nil || !slices.ContainsFunc(r.report.Findings, r.report.Blocks) {
		return
	}
	standing, accepted, idle := finding.Accept(r.report.Findings, r.Accept(ctx, r.settings.config.Accept))
	r.report.Findings, r.report.Waived = standing, append(r.report.Waived, accepted...)
	if slices.ContainsFunc(standing, r.report.Blocks) { // otherwise nobody is left wondering why
		r.report.Notes = append(r.report.Notes, idle...)
	}
}
