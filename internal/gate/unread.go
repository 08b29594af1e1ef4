package gate

import (
	"errors"
	"fmt"
	"slices"

	"github.com/eksgate/eksgate/internal/config"
	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/live"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/support/suggest"
)

// question is what a command asks of the account when it judges no change.
type question struct {
	// result names what the command gives, such as "the answer".
	result string
	parts  []eks.LivePart
}

// weighUnread makes a problem of each failed read that something depends on, and a note of the other unread parts.
func (r *run) weighUnread(snapshot *live.Snapshot) {
	for _, unread := range fact.All[fact.Unknown](&snapshot.Inventory) {
		dependents := r.secrets.Text(r.dependentsOf(unread, snapshot))
		isSkipped := slices.Contains(r.settings.config.Live.Skipped(), unread.Part)
		switch what := unread.Attribute; {
		case isSkipped && dependents == "":
			r.note("live.skip leaves out %s", what)
		case isSkipped:
			r.note("live.skip leaves out %s. Not judged against that: %s", what, dependents)
		case dependents == "":
			r.note("%s could not be read, and nothing here depends on that (%s)", what, unread.Error)
		default:
			r.ok(fmt.Errorf("cannot judge %s, as %s could not be read (%s). %s",
				dependents, what, unread.Error, wayPast(unread.Part)))
		}
	}
}

// weighGaps does the same for what the search could not read of the clusters that it found untouched.
func (r *run) weighGaps(snapshot *live.Snapshot) {
	for _, gap := range snapshot.Search.Gaps {
		what, changes := gap.Attribute, suggest.Abridged(gap.Addresses())
		switch {
		case slices.Contains(r.settings.config.Live.Skipped(), gap.Part):
			r.note("live.skip leaves out %s. Not judged against that: %s", what, changes)
		case !gap.IsDecisive(r.inventories):
			r.note("%s could not be read (%s). Not judged against that: %s", what, gap.Error, changes)
		default:
			r.ok(errors.New(r.secrets.Text(fmt.Sprintf(
				"cannot tell which clusters %s may touch, as %s could not be read (%s). %s. Or name the clusters "+
					"with --cluster", changes, what, gap.Error, wayPast(gap.Part)))))
		}
	}
}

func (r *run) note(format string, args ...any) {
	r.report.Notes = append(r.report.Notes, r.secrets.Text(fmt.Sprintf(format, args...)))
}

func wayPast(part eks.LivePart) string {
	way := fmt.Sprintf("Allow that read, or list %s under live.skip in the config to go without it", part)
	if slices.Contains(eks.KubernetesParts, part) {
		way += ". There, kubernetes stands for the cluster's whole endpoint"
	}
	return way
}

// dependentsOf words what rests on an unread part, and is empty if nothing does.
func (r *run) dependentsOf(unread fact.Unknown, snapshot *live.Snapshot) string {
	switch {
	case r.asks != nil && slices.Contains(r.asks.parts, unread.Part) && r.picks(unread.Concerns):
		return r.asks.result
	case r.asks != nil:
		return ""
	case len(r.Inputs) == 0:
		return "the account as it is"
	}
	return suggest.Abridged(snapshot.Dependents(unread, r.inventories))
}

// picks reports whether a question is about a cluster. What was read for no one cluster bears on all.
func (r *run) picks(c fact.ClusterRef) bool {
	arn := "arn:" + reading.PartitionOf(c.Region) + ":eks:" + c.Region + ":" + c.Account + ":cluster/" + c.Name
	isIt := func(name string) bool { return config.MatchesCluster(name, c.Name, arn) }
	return len(r.Clusters) == 0 || c.Name == "" || slices.ContainsFunc(r.Clusters, isIt)
}
