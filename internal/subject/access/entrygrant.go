package access

import (
	"cmp"
	"slices"
	"time"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/subject/iam"
	"github.com/eksgate/eksgate/internal/support/iamarn"
	"github.com/eksgate/eksgate/internal/support/reserved"
	"github.com/eksgate/eksgate/internal/tf/addr"
	"github.com/eksgate/eksgate/internal/tf/op"
)

func readsEntries(state eks.ClusterState) bool {
	return state.Exists && state.Mode != eks.ConfigMapMode
}

// entryHistory completes a principal's entry with the ones that no plan shows.
func (r *roster) entryHistory(p *eks.Principal) *fact.History[Entry] {
	h := &fact.History[Entry]{Changes: slices.Clone(fact.ValueOr(r.entries[p.ARN]).Changes)}
	before, after, rebuilt := r.cluster.Before, r.cluster.After, r.facts.History.Removal() != nil
	unlisted := h.Before() == nil && !h.Holder().Vanished && readsEntries(before) && !r.cluster.Live.Entries
	existing := func(resource eks.Resource, entry *Entry) {
		change := fact.Change[Entry]{Resource: resource, Before: entry, After: entry}
		if rebuilt {
			change.Action, change.After = op.Delete, nil
		}
		h.Changes = append(h.Changes, change)
	}
	if use := managedUse(p, wasThere); use != nil && unlisted {
		existing(byEKS, ownEntry(*use))
	} else if associations := r.associations[p.ARN]; len(associations) > 0 && unlisted && len(h.Changes) == 0 &&
		r.facts.History.Addition() == nil {
		// A policy needs an entry, so one that is associated today proves it. A new one proves nothing.
		isProved := slices.ContainsFunc(associations, func(a fact.Change[Association]) bool { return a.Before != nil })
		isNew := !p.Before.Exists && !p.AccountUnknown
		if isProved || !isNew {
			existing(eks.Resource{Plan: associations[0].Plan, Action: op.None, Origin: eks.FromPlan},
				&Entry{Type: eks.StandardEntry, isPresumed: !isProved})
		}
	}
	converted := before.Mode == eks.ConfigMapMode && !rebuilt
	use := managedUse(p, func(use eks.Use) bool { return isAdded(use) || converted && use.Before })
	if use != nil && h.After() == nil && readsEntries(after) {
		h.Changes = append(h.Changes, fact.Change[Entry]{Resource: fact.Doing(byEKS, op.Create), After: ownEntry(*use)})
	}
	return h
}

func (r *roster) entryGrant(p *eks.Principal) eks.Grant {
	h, held := r.entryHistory(p), r.iam.Principals[p.ARN]
	g := eks.Grant{
		Kind: eks.ViaEntry, Holding: h.Holding(), Successor: r.successors[p.ARN], Before: absent, After: absent,
	}
	p.Associations = r.describeAssociations(p.ARN, h)
	before, after := h.Before(), h.After()
	if before != nil && !h.Renewed() && h.Addition() != nil {
		after = before // EKS refuses the second entry
	}
	if before != nil && !before.isPresumed {
		g.Before = entryState(before, r.policies(p.ARN, h, false))
		if !p.Before.Exists || youngerThan(held, h) {
			g.Before.Status = eks.Stale
		}
	}
	if after == nil {
		if IsUnknownPrincipal(g.Successor) && p.After.Exists {
			g.After = unknownGrant
		}
		return g
	}
	g.After = entryState(after, r.policies(p.ARN, h, true))
	if after.isPresumed {
		g.Presumed, g.After.Status, g.After.Level = true, eks.UnknownStatus, eks.UnknownLevel
	}
	g.FromCaller, g.Unordered, g.Order, g.Dependency = after.FromCaller, after.Unordered, after.Order, after.Dependency
	g.DependencyName = dependencyName(after.Dependency)
	g.Reserved = eks.Reserved{
		Prefix: reserved.Prefix(after.Username), BareSession: reserved.BareSession(after.Username),
	}
	g.Reserved.Groups = slices.DeleteFunc(slices.Clone(after.Groups), func(group string) bool {
		return !reserved.Group(group)
	})
	principalIsYounger := g.Before.Status == eks.Stale || held.Renewed()
	boundToOldPrincipal := !h.Renewed() && principalIsYounger
	switch {
	case r.cluster.After.Mode == eks.ConfigMapMode:
		g.After.Status = eks.Ignored
	case !p.After.Exists || boundToOldPrincipal:
		g.After.Status = eks.Stale
		if g.Origin == eks.FromEKS && r.cluster.Before.Mode == eks.UnknownMode && len(r.entries) == 0 &&
			p.After.Exists {
			g.After.Status = eks.UnknownStatus
			g.After.Level = eks.UnknownLevel // in CONFIG_MAP mode it would be a row, and work
		}
	}
	return g
}

// mayHaveEntry reports whether a principal has an entry, or needs none, on a cluster that this unnamed one may be.
func (r *roster) mayHaveEntry(arn string) bool {
	return slices.ContainsFunc(r.facts.MayBe, func(other *cluster.Joined) bool {
		return fact.ValueOr(other.History.Before()).Mode == eks.APIMode ||
			slices.ContainsFunc(r.grants.entries[other], func(entry fact.Change[Entry]) bool {
				return entry.After != nil && iamarn.Identity(entry.After.Principal) == iamarn.Identity(arn)
			})
	})
}

// youngerThan reports whether a principal was made after its entry, which is then bound to an earlier one.
func youngerThan(principal *fact.History[iam.Principal], entry *fact.History[Entry]) bool {
	born := principal.Freshest(func(c fact.Change[iam.Principal]) bool {
		return !fact.ValueOr(c.Before).CreatedAt.IsZero()
	})
	made := entry.Freshest(func(c fact.Change[Entry]) bool { return !fact.ValueOr(c.Before).CreatedAt.IsZero() })
	return born != nil && made != nil && born.Before.CreatedAt.Truncate(time.Second).After(made.Before.CreatedAt)
}

func entryState(entry *Entry, policies []eks.AccessPolicy) eks.GrantState {
	rights := eks.Rights{
		Level: eks.NoAccess, Type: entry.Type, Username: entry.Username, Groups: entry.Groups, Policies: policies,
		GroupsUnknown: entry.GroupsUnknown,
	}
	has := func(name, scope string) bool {
		return slices.ContainsFunc(policies, func(p eks.AccessPolicy) bool {
			return p.Name == name && p.Scope == scope
		})
	}
	switch {
	case entry.Type != eks.StandardEntry:
		rights.Level = eks.Node
	case has("AmazonEKSClusterAdminPolicy", "cluster"):
		rights.Level = eks.Admin
	case has(iam.UnknownPolicy, "cluster") || entry.PoliciesUnknown:
		rights.Level = eks.UnknownLevel
	case len(policies) > 0 || len(entry.Groups) > 0:
		rights.Level = eks.Limited
	case entry.GroupsUnknown:
		rights.Level = eks.UnknownLevel
	}
	return eks.GrantState{Status: eks.Active, Rights: rights}
}

func (r *roster) associationHistories(arn string) []*fact.History[Association] {
	return fact.Sorted(r.associations[arn], func(a *Association) string { return a.Policy.ARN })
}

// surviving returns an association as it ends. Deleting an entry deletes its associations with it.
func surviving(h *fact.History[Association], entry *fact.History[Entry]) *Association {
	goesWithOldEntry := entry.Renewed() && h.Addition() == nil
	if entry.After() == nil || h.Undone() || goesWithOldEntry {
		return nil
	}
	return h.After()
}

func (r *roster) policies(arn string, entry *fact.History[Entry], isAfter bool) []eks.AccessPolicy {
	var policies []eks.AccessPolicy
	for _, h := range r.associationHistories(arn) {
		association := h.Before()
		if isAfter {
			association = surviving(h, entry)
		}
		if association != nil {
			policies = append(policies, association.Policy)
		}
	}
	return policies
}

func (r *roster) describeAssociations(arn string, entry *fact.History[Entry]) []eks.Association {
	var associations []eks.Association
	for _, h := range r.associationHistories(arn) {
		presence := eks.Presence{Before: h.Before() != nil, After: surviving(h, entry) != nil}
		associations = append(associations, eks.Association{
			Policy: cmp.Or(h.After(), h.Before()).Policy, Holding: h.Holding(), Presence: presence,
		})
	}
	return associations
}

// dependencyName returns the NAME of dependency.NAME.outputs, or "".
func dependencyName(output string) eks.AddressPart {
	if parts := addr.Split(output); len(parts) > 2 && parts[2] == "outputs" {
		return eks.AddressPart(parts[1])
	}
	return ""
}
