package gate

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/policy/builtin"
	"github.com/eksgate/eksgate/internal/report"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/support/suggest"
)

// Audit judges live clusters as they are, with no plan: those that the options name, or else all in the region.
func Audit(ctx context.Context, options Options) *report.Report {
	builtin.Warm()
	return reportOf(ctx, func() *report.Report { return audit(ctx, options) })
}

func audit(ctx context.Context, options Options) *report.Report {
	r := newRun(options)
	r.report.Audit = true
	r.loadSettings(ctx)
	r.readLive(ctx)
	facts := r.model(r.inventories)
	r.report.Audited = facts.shown.Clusters
	for _, c := range facts.shown.Clusters {
		r.report.Notes = append(r.report.Notes, standingOf(c)...)
	}
	for _, inventory := range r.inventories {
		for _, provider := range fact.Objects[cluster.IdentityProvider](inventory) {
			r.report.Notes = append(r.report.Notes, statusOf(*provider.Before, time.Now()))
		}
	}
	return r.judge(ctx, facts)
}

// standingOf gives the facts about a cluster that are no fault, and that an audit is asked for.
func standingOf(c eks.Cluster) []string {
	var notes, dependents []string
	for _, p := range c.Principals {
		if p.After.Via == eks.ViaAWSAuth && c.Live.AWSAuth {
			dependents = append(dependents, p.Name)
		}
	}
	if len(dependents) > 0 {
		notes = append(notes,
			fmt.Sprintf("cluster %s still depends on aws-auth for %s", c.Name, suggest.Abridged(dependents)))
	}
	if len(c.Live.Health) > 0 {
		notes = append(notes,
			fmt.Sprintf("cluster %s has health issues: %s", c.Name, strings.Join(c.Live.Health, ", ")))
	}
	return notes
}

func statusOf(p cluster.IdentityProvider, now time.Time) string {
	note := fmt.Sprintf("identity provider %s of cluster %s is %s", p.Name, p.ClusterRef.Name, p.Status)
	if p.Since.IsZero() {
		return note + ", and no update record says since when"
	}
	note += fmt.Sprintf(", and has been for %s, since %s", roughly(now.Sub(p.Since)),
		p.Since.UTC().Format(time.RFC3339))
	if p.Failure != "" {
		note += ". Its update has failed: " + p.Failure
	}
	return note
}

func roughly(age time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case age >= 2*day:
		return fmt.Sprintf("%d days", age/day)
	case age >= 2*time.Hour:
		return fmt.Sprintf("%d hours", age/time.Hour)
	case age >= 2*time.Minute:
		return fmt.Sprintf("%d minutes", age/time.Minute)
	}
	return "under 2 minutes"
}
