package cluster

import (
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/tf/op"
)

// Unknowns lists what could not be found out, each with the cluster that it concerns.
func Unknowns(run fact.Run, index *Index) []eks.Unknown {
	var unknowns []eks.Unknown
	for _, inv := range run {
		for _, unknown := range fact.All[fact.Unknown](inv) {
			if c := index.Find(unknown.Concerns, eks.Resource{Plan: unknown.Plan, Origin: inv.Origin}); c != nil {
				unknown.Cluster = c.ID()
			}
			unknowns = append(unknowns, unknown.Unknown)
		}
	}
	return unknowns
}

func (c *Joined) describe() eks.Core {
	described := eks.Core{
		ID: c.ID(), Name: c.ref.Name, Account: c.ref.Account, Region: c.ref.Region, Holding: c.History.Holding(),
		Successor: c.successor, HasGuessedObjects: c.isGuessed,
	}
	if c.ref.Account != "" && c.ref.Region != "" {
		described.ARN = described.ID
	}
	if described.Vanished {
		described.Action = op.Create // there is nothing left to lose
	}
	if live := c.History.Find(fact.IsLive); live != nil {
		described.Live = fact.ValueOr(live.Before.Survey)
	}
	described.Before, described.After = c.states(described.Live)
	described.Changes = fact.ValueOr(c.Own().After()).Changed
	return described
}

// Own leaves data sources out of the history of a managed cluster, since its resource knows more than they do.
func (c *Joined) Own() *fact.History[State] {
	return &fact.History[State]{Changes: slices.DeleteFunc(slices.Clone(c.History.Changes),
		func(change fact.Change[State]) bool {
			return c.Home != nil && fact.IsLookup(change.Resource)
		})}
}

func (c *Joined) states(live eks.Survey) (before, after eks.ClusterState) {
	if len(c.History.Changes) == 0 {
		elsewhere := eks.ClusterState{
			Exists: true, HiddenAdmin: true,
			ClusterSettings: eks.ClusterSettings{Mode: eks.UnknownMode, CreatorAdmin: true, PublicAccess: true},
		}
		return elsewhere, elsewhere
	}
	managed := c.Own()
	state := func(cluster *State) eks.ClusterState {
		if cluster == nil {
			return eks.ClusterState{ClusterSettings: eks.ClusterSettings{Mode: eks.UnknownMode}}
		}
		return eks.ClusterState{
			Exists: true, HiddenAdmin: cluster.CreatorAdmin || cluster.Mode == eks.ConfigMapMode,
			ClusterSettings: cluster.ClusterSettings,
		}
	}
	before, after = state(managed.Before()), state(managed.After())
	c.settleMode(&before, &after)
	if live.Entries && live.AWSAuth && before.Mode != eks.ConfigMapMode {
		before.HiddenAdmin = false // the creator's entry, and any other admin, would have been listed
	}
	if before.Exists && after.Exists && !managed.Renewed() {
		after.HiddenAdmin = before.HiddenAdmin
	}
	return before, after
}

// settleMode believes a live read over a plan that does not change the mode. Old providers do not report it at all.
func (c *Joined) settleMode(before, after *eks.ClusterState) {
	live := c.History.Find(fact.IsLive)
	switches := after.Exists && before.Mode != after.Mode
	if live == nil || !before.Exists || switches || c.History.Renewed() {
		return
	}
	for _, state := range []*eks.ClusterState{before, after} {
		if state.Exists {
			state.Mode = live.Before.Mode
			state.HiddenAdmin = state.CreatorAdmin || state.Mode == eks.ConfigMapMode
		}
	}
}
