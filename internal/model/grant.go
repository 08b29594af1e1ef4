package model

import (
	"slices"

	"github.com/eksgate/eksgate/internal/iam"
	"github.com/eksgate/eksgate/internal/inventory"
	"github.com/eksgate/eksgate/internal/planparse"
)

var (
	absent       = GrantState{Status: Absent, Rights: Rights{Level: NoAccess}}
	unknownGrant = GrantState{Status: UnknownStatus, Rights: Rights{Level: UnknownLevel}}
	byEKS        = inventory.Resource{Action: planparse.None, Origin: inventory.FromEKS}
)

// grant lists a principal's grants in EKS's order of precedence, and resolves its access from them.
func (r *roster) grant(p *Principal, identity string) {
	entry, row := r.entryGrant(p), r.rowGrant(p, identity)
	if entry.Before.Status == Absent && entry.After.Status == Absent && r.mayHaveUnreadEntry(row) {
		entry.Holding, entry.Before, entry.After = row.Holding, unknownGrant, unknownGrant
	}
	if entry.After.Status == Absent && row.Before.Status != Absent && row.After.Status == Absent && p.After.Exists && r.facts.mayHaveEntry(p.ARN) {
		entry.After = unknownGrant
	}
	for _, g := range []Grant{entry, row, r.creatorGrant(p, identity)} {
		if g.Before.Status != Absent || g.After.Status != Absent {
			p.Grants = append(p.Grants, g)
		}
	}
	resolveAccess(&p.Before, p.Grants, func(g *Grant) *GrantState { return &g.Before })
	resolveAccess(&p.After, p.Grants, func(g *Grant) *GrantState { return &g.After })
	// Whoever runs Terraform may well have created the cluster. An entry of its own would be the creator's.
	if p.Runner && r.cluster.After.HiddenAdmin && p.After.Exists && p.After.Via == NoRoute && r.entries[p.ARN] == nil {
		p.After.Level = UnknownLevel
	}
}

func resolveAccess(access *Access, grants []Grant, side func(*Grant) *GrantState) {
	access.Via, access.Level = NoRoute, NoAccess
	for i := range grants {
		switch state := side(&grants[i]); {
		case state.Status != Active && state.Status != UnknownStatus || !access.Exists:
		case access.Via == NoRoute:
			access.Via, access.Rights = grants[i].Kind, state.Rights
		case access.Level != UnknownLevel:
			state.Status = Shadowed
		}
	}
}

var managedKinds = []inventory.UseKind{inventory.NodeGroup, inventory.Fargate, inventory.AutoMode, inventory.Capability}

// managedUse returns a use, on the given side, for which EKS keeps a grant by itself.
func managedUse(p *Principal, test func(Use) bool) *Use {
	for i, use := range p.Uses {
		if slices.Contains(managedKinds, use.Kind) && test(use) {
			return &p.Uses[i]
		}
	}
	return nil
}

// ownEntry is the entry that EKS makes for a managed use. No plan shows the policies that it gives a capability.
func (u Use) ownEntry() *inventory.Entry {
	if u.Kind == inventory.Capability {
		return &inventory.Entry{Type: inventory.StandardEntry, PoliciesUnknown: true}
	}
	return &inventory.Entry{Type: u.nodeType()}
}

func (u Use) nodeType() string {
	switch {
	case u.Kind == inventory.Fargate:
		return "FARGATE_LINUX"
	case u.Kind == inventory.AutoMode:
		return "EC2"
	case u.Windows:
		return "EC2_WINDOWS"
	}
	return "EC2_LINUX"
}

func wasThere(use Use) bool { return use.Before }

func isAdded(use Use) bool { return use.After && (use.Action.Adds() || !use.Before) }

// creatorGrant is the right of whoever creates a cluster in this run. The creator of an older one is in no plan.
func (r *roster) creatorGrant(p *Principal, identity string) Grant {
	g := Grant{Kind: Creator, Before: absent, After: absent}
	if r.facts.history.renewed() && r.cluster.After.HiddenAdmin && iam.Identity(r.creator.ARN) == identity && p.Kind != iam.Other {
		g.Holding = heldBy(doing(byEKS, planparse.Create))
		g.After = GrantState{Status: Active, Rights: Rights{Level: Admin, Type: inventory.StandardEntry}}
	}
	return g
}

func heldBy(resource inventory.Resource) Holding {
	return Holding{Resource: resource, Resources: []inventory.Resource{resource}}
}
