package access

import (
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/support/iamarn"
	"github.com/eksgate/eksgate/internal/tf/op"
)

// keysOf returns the key of aws-auth that decides a principal's access before the apply, and the one that does after
// it.
func (r *roster) keysOf(p *eks.Principal, identity string) (before, after authKey) {
	usual := r.roles
	if p.Kind != iamarn.Role {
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

func (r *roster) rowGrant(p *eks.Principal, identity string) eks.Grant {
	former, key := r.keysOf(p, identity)
	key.seen = key.seen || r.cluster.Live.AWSAuth // a ConfigMap that is not there has been seen too
	g := eks.Grant{Kind: eks.ViaAWSAuth, Holding: fact.HeldBy(key.writer.Resource)}
	if former.rewritten && !key.rewritten {
		g.Holding = fact.HeldBy(former.writer.Resource)
	}
	g.Before, g.After = rowState(former.before, identity), rowState(key.after, identity)
	if _, listed := key.after.rows[identity]; key.after.unknown && !listed && g.Before.Status == eks.Absent &&
		!r.mayBeListed(p) {
		g.After = absent
	}
	if !key.seen && r.cluster.Before.Exists && g.After.Status != eks.Absent && key.writer.Action.Adds() &&
		fact.ValueOr(key.writer.After).Method != "create" {
		g.Before = unknownGrant // it takes over rows that no plan shows
	}
	r.addOwnRow(&g, p, key)
	for _, side := range []struct {
		state   *eks.GrantState
		cluster eks.ClusterState
	}{{&g.Before, r.cluster.Before}, {&g.After, r.cluster.After}} {
		if !side.cluster.Exists {
			*side.state = absent
		} else if side.state.Status != eks.Absent && side.cluster.Mode == eks.APIMode {
			side.state.Status = eks.Ignored
		}
	}
	return g
}

// mayBeListed reports whether rows that are unknown until the apply could be meant for a principal that had none.
func (r *roster) mayBeListed(p *eks.Principal) bool {
	return p.Runner || slices.ContainsFunc(p.Uses, func(use eks.Use) bool {
		return use.After && use.Kind != eks.UseControlPlane && use.Kind != eks.UseCNI && use.Kind != eks.UseCapability
	})
}

func rowState(m mapping, identity string) eks.GrantState {
	switch row, status := m.row(identity); status {
	case eks.Absent:
		return absent
	case eks.UnknownStatus:
		return unknownGrant
	default:
		return eks.GrantState{Status: status, Rights: RowRights(row)}
	}
}

// addOwnRow adds the row that EKS writes, in CONFIG_MAP mode, when a node group or Fargate profile is created.
func (r *roster) addOwnRow(g *eks.Grant, p *eks.Principal, key authKey) {
	own := func(use *eks.Use) eks.GrantState {
		return eks.GrantState{
			Status: eks.Active,
			Rights: eks.Rights{
				Level: eks.Node, Type: nodeType(*use), Groups: []string{"system:bootstrappers", "system:nodes"},
			},
		}
	}
	if use := managedUse(p, wasThere); use != nil && r.cluster.Before.Mode == eks.ConfigMapMode {
		stays := managedUse(p, func(use eks.Use) bool { return use.After }) != nil
		if !key.seen {
			g.Before = own(use)
		}
		switch {
		case key.rewritten:
		case !key.seen && stays:
			g.Holding, g.After = fact.HeldBy(byEKS), g.Before
		case !key.seen, fact.IsLive(key.writer) && !stays:
			// EKS takes the row out with the last of them, whatever a live read shows today.
			g.Holding, g.After = fact.HeldBy(byEKS), absent
		}
	}
	use := managedUse(p, isAdded)
	if use == nil || r.cluster.After.Mode != eks.ConfigMapMode || g.After.Status == eks.Active {
		return
	}
	writer := fact.ValueOr(key.writer.After)
	patchesNewCluster := writer.Method == "patch" && !r.cluster.Before.Exists
	writesLater := slices.Contains(writer.Order.After, use.Address) || patchesNewCluster
	if overwritten := key.rewritten && writesLater; !overwritten {
		g.After = own(use)
		if g.Before.Status == eks.Absent {
			g.Holding = fact.HeldBy(fact.Doing(byEKS, op.Create))
		}
	}
}
