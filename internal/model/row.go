package model

import (
	"slices"

	"github.com/eksgate/eksgate/internal/iam"
	"github.com/eksgate/eksgate/internal/inventory"
	"github.com/eksgate/eksgate/internal/planparse"
)

// keysOf returns the key of aws-auth that decides a principal's access before the apply, and the one that does after it.
func (r *roster) keysOf(p *Principal, identity string) (before, after authKey) {
	usual := r.roles
	if p.Kind != iam.Role {
		usual = r.users
	}
	before = r.keyListing(identity, func(k authKey) mapping { return k.before }, usual)
	if !usual.after.unknown {
		usual = before
	}
	return before, r.keyListing(identity, func(k authKey) mapping { return k.after }, usual)
}

// keyListing searches as the authenticator does: mapRoles first, then mapUsers. A row that cannot match comes last.
func (r *roster) keyListing(identity string, side func(authKey) mapping, otherwise authKey) authKey {
	roleRow, inRoles := side(r.roles).rows[identity]
	userRow, inUsers := side(r.users).rows[identity]
	switch {
	case inRoles && matches(roleRow):
		return r.roles
	case inUsers && matches(userRow):
		return r.users
	case inRoles:
		return r.roles
	case inUsers:
		return r.users
	}
	return otherwise
}

func (r *roster) rowGrant(p *Principal, identity string) Grant {
	former, key := r.keysOf(p, identity)
	key.seen = key.seen || r.cluster.Live.AWSAuth // a ConfigMap that is not there has been seen too
	g := Grant{Kind: AWSAuth, Holding: heldBy(key.writer.Resource)}
	if former.rewritten && !key.rewritten {
		g.Holding = heldBy(former.writer.Resource)
	}
	g.Before, g.After = rowState(former.before, identity), rowState(key.after, identity)
	if _, listed := key.after.rows[identity]; key.after.unknown && !listed && g.Before.Status == Absent && !r.mayBeListed(p) {
		g.After = absent
	}
	if !key.seen && r.cluster.Before.Exists && g.After.Status != Absent && key.writer.Action.Adds() && valueOr(key.writer.After).Method != "create" {
		g.Before = unknownGrant // it takes over rows that no plan shows
	}
	r.addOwnRow(&g, p, key)
	for _, side := range []struct {
		state   *GrantState
		cluster ClusterState
	}{{&g.Before, r.cluster.Before}, {&g.After, r.cluster.After}} {
		if !side.cluster.Exists {
			*side.state = absent
		} else if side.state.Status != Absent && side.cluster.Mode == inventory.APIMode {
			side.state.Status = Ignored
		}
	}
	return g
}

// mayBeListed reports whether rows that are unknown until the apply could be meant for a principal that had none.
func (r *roster) mayBeListed(p *Principal) bool {
	return p.Runner || slices.ContainsFunc(p.Uses, func(use Use) bool {
		return use.After && use.Kind != inventory.ControlPlane && use.Kind != inventory.CNI && use.Kind != inventory.Capability
	})
}

func rowState(m mapping, identity string) GrantState {
	switch row, status := m.row(identity); status {
	case Absent:
		return absent
	case UnknownStatus:
		return unknownGrant
	default:
		return GrantState{Status: status, Rights: RowRights(row)}
	}
}

// addOwnRow adds the row that EKS writes, in CONFIG_MAP mode, when a node group or Fargate profile is created.
func (r *roster) addOwnRow(g *Grant, p *Principal, key authKey) {
	own := func(use *Use) GrantState {
		return GrantState{Status: Active, Rights: Rights{Level: Node, Type: use.nodeType(), Groups: []string{"system:bootstrappers", "system:nodes"}}}
	}
	if use := managedUse(p, wasThere); use != nil && !key.seen && r.cluster.Before.Mode == inventory.ConfigMapMode {
		g.Before = own(use)
		if !key.rewritten {
			g.Holding = heldBy(byEKS)
			if managedUse(p, func(use Use) bool { return use.After }) != nil {
				g.After = g.Before
			}
		}
	}
	use := managedUse(p, isAdded)
	if use == nil || r.cluster.After.Mode != inventory.ConfigMapMode || g.After.Status == Active {
		return
	}
	writer := valueOr(key.writer.After)
	if overwritten := key.rewritten && (slices.Contains(writer.Order.After, use.Address) || writer.Method == "patch" && !r.cluster.Before.Exists); !overwritten {
		g.After = own(use)
		if g.Before.Status == Absent {
			g.Holding = heldBy(doing(byEKS, planparse.Create))
		}
	}
}
