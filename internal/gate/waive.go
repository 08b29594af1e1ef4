package gate

import (
	"context"
	"slices"
	"time"

	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/input"
)

// waived sets aside the findings that the config waives, and returns the others.
func (r *run) waived(findings []finding.Finding) []finding.Finding {
	if r.NoWaivers {
		return findings
	}
	waivers := slices.Clone(r.settings.config.Waivers)
	for i, waiver := range waivers {
		if waiver.Plan != "" {
			waivers[i].Plan = input.DisplayPath(waiver.Plan)
		}
	}
	standing, waived := finding.Waive(findings, waivers, time.Now())
	r.report.Waived = append(r.report.Waived, waived...)
	return standing
}

func (r *run) applyAcceptances(ctx context.Context) {
	if r.NoWaivers || r.Accept == nil || !slices.ContainsFunc(r.report.Findings, r.report.Blocks) {
		return
	}
	standing, accepted, idle := finding.Accept(r.report.Findings, r.Accept(ctx, r.settings.config.Accept))
	r.report.Findings, r.report.Waived = standing, append(r.report.Waived, accepted...)
	if slices.ContainsFunc(standing, r.report.Blocks) { // otherwise nobody is left wondering why
		r.report.Notes = append(r.report.Notes, idle...)
	}
}
