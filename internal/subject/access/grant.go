package access

import (
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/support/iamarn"
	"github.com/eksgate/eksgate/internal/tf/op"
)

var (
	absent       = eks.GrantState{Status: eks.Absent, Rights: eks.Rights{Level: eks.NoAccess}}
	unknownGrant = eks.GrantState{Status: eks.UnknownStatus, Rights: eks.Rights{Level: eks.UnknownLevel}}
	byEKS        = eks.Resource{Action: op.None, Origin: eks.FromEKS}
)

// grant lists a principal's grants in EKS's order of precedence, and resolves its access from them.
func (r *roster) grant(p *eks.Principal, identity string) {
	entry, row := r.entryGrant(p), r.rowGrant(p, identity)
	if entry.Before.Status == eks.Absent && entry.After.Status == eks.Absent && r.mayHaveUnreadEntry(row) {
		entry.Holding, entry.Before, entry.After = row.Holding, unknownGrant, unknownGrant
	}
	if entry.After.Status == eks.Absent && row.Before.Status != eks.Absent && row.After.Status == eks.Absent &&
		p.After.Exists && r.mayHaveEntry(p.ARN) {
		entry.After = unknownGrant
	}
	if entry.Before.Status == eks.Absent && entry.After.Status == eks.Absent &&
		r.mayBeManagedElsewhere(p, identity, row) {
		entry.Holding, entry.After = fact.HeldBy(byEKS), unknownGrant
	}
	for _, g := range []eks.Grant{entry, row, r.creatorGrant(p, identity)} {
		if g.Before.Status != eks.Absent || g.After.Status != eks.Absent {
			p.Grants = append(p.Grants, g)
		}
	}
	resolveAccess(&p.Before, p.Grants, func(g *eks.Grant) *eks.GrantState { return &g.Before })
	resolveAccess(&p.After, p.Grants, func(g *eks.Grant) *eks.GrantState { return &g.After })
	// Whoever runs Terraform may well have created the cluster. An entry of its own would be the creator's.
	if p.Runner && r.cluster.After.HiddenAdmin && p.After.Exists && p.After.Via == eks.NoRoute &&
		r.entries[p.ARN] == nil {
		p.After.Level = eks.UnknownLevel
	}
}

// mayBeManagedElsewhere reports whether a row for nodes that goes may be that of a managed node group in no plan.
// Beside such a row EKS keeps an entry, which only a live read lists.
func (r *roster) mayBeManagedElsewhere(p *eks.Principal, identity string, row eks.Grant) bool {
	losesRow := row.Before.Level == eks.Node && row.After.Status == eks.Absent && row.Action.Removes()
	isOutOfSight := len(p.Resources) == 0 && len(p.Uses) == 0 && len(r.grants.looseUses[identity]) == 0
	return losesRow && isOutOfSight && r.cluster.Before.Mode == eks.MixedMode && r.cluster.After.Exists &&
		!r.cluster.Live.Entries
}

func resolveAccess(access *eks.Access, grants []eks.Grant, side func(*eks.Grant) *eks.GrantState) {
	access.Via, access.Level = eks.NoRoute, eks.NoAccess
	for i := range grants {
		state := side(&grants[i])
		switch mayWork := state.Status == eks.Active || state.Status == eks.UnknownStatus; {
		case !mayWork || !access.Exists:
		case access.Via == eks.NoRoute:
			access.Via, access.Rights = grants[i].Kind, state.Rights
		case access.Level != eks.UnknownLevel:
			state.Status = eks.Shadowed
		}
	}
}

var managedKinds = []eks.UseKind{eks.UseNodeGroup, eks.UseFargate, eks.UseAutoMode, eks.UseCapability}

// managedUse returns a use, on the given side, for which EKS keeps a grant by itself.
func managedUse(p *eks.Principal, test func(eks.Use) bool) *eks.Use {
	for i, use := range p.Uses {
		if slices.Contains(managedKinds, use.Kind) && test(use) {
			return &p.Uses[i]
		}
	}
	return nil
}

// ownEntry is the entry that EKS makes for a managed use. No plan shows the policies that it gives a capability.
func ownEntry(u eks.Use) *Entry {
	if u.Kind == eks.UseCapability {
		return &Entry{Type: eks.StandardEntry, PoliciesUnknown: true}
	}
	return &Entry{Type: nodeType(u)}
}

func nodeType(u eks.Use) string {
	switch {
	case u.Kind == eks.UseFargate:
		return "FARGATE_LINUX"
	case u.Kind == eks.UseAutoMode:
		return "EC2"
	case u.Windows:
		return "EC2_WINDOWS"
	}
	return "EC2_LINUX"
}

func wasThere(use eks.Use) bool { return use.Before }

func isAdded(use eks.Use) bool { return use.After && (use.Action.Adds() || !use.Before) }

// creatorGrant is the right of whoever creates a cluster in this run. The creator of an older one is in no plan.
func (r *roster) creatorGrant(p *eks.Principal, identity string) eks.Grant {
	g := eks.Grant{Kind: eks.ViaCreator, Before: absent, After: absent}
	if r.facts.History.Renewed() && r.cluster.After.HiddenAdmin && iamarn.Identity(r.creator.ARN) == identity &&
		p.Kind != iamarn.Other {
		g.Holding = fact.HeldBy(fact.Doing(byEKS, op.Create))
		g.After = eks.GrantState{Status: eks.Active, Rights: eks.Rights{Level: eks.Admin, Type: eks.StandardEntry}}
	}
	return g
}
