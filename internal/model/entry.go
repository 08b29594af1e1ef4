package model

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/eksgate/eksgate/internal/iam"
	"github.com/eksgate/eksgate/internal/inventory"
	"github.com/eksgate/eksgate/internal/planparse"
)

func readsEntries(state ClusterState) bool {
	return state.Exists && state.Mode != inventory.ConfigMapMode
}

// entryHistory completes a principal's entry with the ones that no plan shows.
func (r *roster) entryHistory(p *Principal) *history[inventory.Entry] {
	h := &history[inventory.Entry]{slices.Clone(valueOr(r.entries[p.ARN]).changes)}
	before, after, rebuilt := r.cluster.Before, r.cluster.After, r.facts.history.removal() != nil
	unlisted := h.before() == nil && !h.holding().Vanished && readsEntries(before) && !r.cluster.Live.Entries
	existing := func(resource inventory.Resource, entry *inventory.Entry) {
		change := inventory.Change[inventory.Entry]{Resource: resource, Before: entry, After: entry}
		if rebuilt {
			change.Action, change.After = planparse.Delete, nil
		}
		h.changes = append(h.changes, change)
	}
	if use := managedUse(p, wasThere); use != nil && unlisted {
		existing(byEKS, use.ownEntry())
	} else if associations := r.associations[p.ARN]; len(associations) > 0 && unlisted && len(h.changes) == 0 && r.facts.history.addition() == nil {
		// A policy needs an entry, so one in no plan is taken for granted.
		existing(inventory.Resource{Plan: associations[0].Plan, Action: planparse.None, Origin: inventory.FromPlan}, &inventory.Entry{Type: inventory.StandardEntry})
	}
	converted := before.Mode == inventory.ConfigMapMode && !rebuilt
	use := managedUse(p, func(use Use) bool { return isAdded(use) || converted && use.Before })
	if use != nil && h.after() == nil && readsEntries(after) {
		h.changes = append(h.changes, inventory.Change[inventory.Entry]{Resource: doing(byEKS, planparse.Create), After: use.ownEntry()})
	}
	return h
}

func (r *roster) entryGrant(p *Principal) Grant {
	h, held := r.entryHistory(p), r.iam.principals[p.ARN]
	g := Grant{Kind: Entry, Holding: h.holding(), Successor: r.successors[p.ARN], Before: absent, After: absent}
	p.Associations = r.describeAssociations(p.ARN, h)
	before, after := h.before(), h.after()
	if before != nil && !h.renewed() && h.addition() != nil {
		after = before // EKS refuses the second entry
	}
	if before != nil {
		g.Before = entryState(before, r.policies(p.ARN, h, false))
		if !p.Before.Exists || youngerThan(held, h) {
			g.Before.Status = Stale
		}
	}
	if after == nil {
		if inventory.IsUnknownPrincipal(g.Successor) && p.After.Exists {
			g.After = unknownGrant
		}
		return g
	}
	g.After = entryState(after, r.policies(p.ARN, h, true))
	g.FromCaller, g.Unordered, g.Order = after.FromCaller, after.Unordered, after.Order
	switch {
	case r.cluster.After.Mode == inventory.ConfigMapMode:
		g.After.Status = Ignored
	case !p.After.Exists || !h.renewed() && (g.Before.Status == Stale || held.renewed()):
		g.After.Status = Stale
		if g.Origin == inventory.FromEKS && r.cluster.Before.Mode == inventory.UnknownMode && len(r.entries) == 0 && p.After.Exists {
			g.After.Status, g.After.Level = UnknownStatus, UnknownLevel // in CONFIG_MAP mode it would be a row, and work
		}
	}
	return g
}

// mayHaveEntry reports whether a principal has an entry, or needs none, on a cluster that this unnamed one may be.
func (c *cluster) mayHaveEntry(arn string) bool {
	return slices.ContainsFunc(c.mayBe, func(other *cluster) bool {
		return valueOr(other.history.before()).Mode == inventory.APIMode || slices.ContainsFunc(other.entries, func(entry inventory.Change[inventory.Entry]) bool {
			return entry.After != nil && iam.Identity(entry.After.Principal) == iam.Identity(arn)
		})
	})
}

// youngerThan reports whether a principal was made after its entry, which is then bound to an earlier one.
func youngerThan(principal *history[inventory.Principal], entry *history[inventory.Entry]) bool {
	born := principal.freshest(func(c inventory.Change[inventory.Principal]) bool { return !valueOr(c.Before).CreatedAt.IsZero() })
	made := entry.freshest(func(c inventory.Change[inventory.Entry]) bool { return !valueOr(c.Before).CreatedAt.IsZero() })
	return born != nil && made != nil && born.Before.CreatedAt.Truncate(time.Second).After(made.Before.CreatedAt)
}

func entryState(entry *inventory.Entry, policies []inventory.AccessPolicy) GrantState {
	rights := Rights{Level: NoAccess, Type: entry.Type, Username: entry.Username, Groups: entry.Groups, Policies: policies}
	has := func(name, scope string) bool {
		return slices.ContainsFunc(policies, func(p inventory.AccessPolicy) bool { return p.Name == name && p.Scope == scope })
	}
	switch {
	case entry.Type != inventory.StandardEntry:
		rights.Level = Node
	case has("AmazonEKSClusterAdminPolicy", "cluster"):
		rights.Level = Admin
	case has(inventory.UnknownPolicy, "cluster") || entry.PoliciesUnknown:
		rights.Level = UnknownLevel
	case len(policies) > 0 || len(entry.Groups) > 0:
		rights.Level = Limited
	case entry.GroupsUnknown:
		rights.Level = UnknownLevel
	}
	return GrantState{Status: Active, Rights: rights}
}

func (r *roster) associationHistories(arn string) []*history[inventory.Association] {
	all := historiesOf(r.associations[arn], func(a *inventory.Association) string { return a.Policy.ARN })
	var sorted []*history[inventory.Association]
	for _, policy := range slices.Sorted(maps.Keys(all)) {
		sorted = append(sorted, all[policy])
	}
	return sorted
}

// surviving returns an association as it ends. Deleting an entry deletes its associations with it.
func surviving(h *history[inventory.Association], entry *history[inventory.Entry]) *inventory.Association {
	goesWithOldEntry := entry.renewed() && h.addition() == nil
	if entry.after() == nil || h.undone() || goesWithOldEntry {
		return nil
	}
	return h.after()
}

func (r *roster) policies(arn string, entry *history[inventory.Entry], isAfter bool) []inventory.AccessPolicy {
	var policies []inventory.AccessPolicy
	for _, h := range r.associationHistories(arn) {
		association := h.before()
		if isAfter {
			association = surviving(h, entry)
		}
		if association != nil {
			policies = append(policies, association.Policy)
		}
	}
	return policies
}

func (r *roster) describeAssociations(arn string, entry *history[inventory.Entry]) []Association {
	var associations []Association
	for _, h := range r.associationHistories(arn) {
		presence := Presence{h.before() != nil, surviving(h, entry) != nil}
		associations = append(associations, Association{cmp.Or(h.after(), h.before()).Policy, h.holding(), presence})
	}
	return associations
}
