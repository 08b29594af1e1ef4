package rbac

import (
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/eksgate/eksgate/internal/domain"
	"github.com/eksgate/eksgate/internal/domain/cluster"
	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/join"
)

// transition is a cluster's RBAC on both sides of the apply.
type transition struct {
	cluster       *eks.Cluster
	before, after *side
	sets          *ruleSets
	// claimed holds the subjects that some principal has after the apply.
	claimed map[subject]bool
}

// change is one principal on both sides.
type change struct {
	*eks.Principal
	was, is holder
}

func describeAll(run *domain.Run) {
	// The rows are in the order of the clusters and their principals.
	rows, sets := run.Model.Access, newRuleSets()
	for _, joined := range cluster.All(run) {
		c, members := joined.Described, cluster.Members[Object](joined)
		all := newObjects(members, c.Live.RBAC)
		t := &transition{cluster: c, before: newSide(all, false, sets), after: newSide(all, true, sets), sets: sets, claimed: map[subject]bool{}}
		changes := t.changes()
		for _, p := range changes {
			if len(p.Grants) > 0 {
				t.describe(p, &rows[0])
				rows = rows[1:]
			}
		}
		t.checkWrites(members, changes)
		c.Bindings, c.DestroyedNamespaces = describeBindings(members, all), t.destroyedNamespaces(members)
	}
}

func (t *transition) changes() []change {
	var changes []change
	for i := range t.cluster.Principals {
		p := &t.cluster.Principals[i]
		one := change{p, t.before.holderOf(p), t.after.holderOf(p)}
		for _, subject := range one.is.subjects {
			t.claimed[subject] = true
		}
		changes = append(changes, one)
	}
	return changes
}

func (t *transition) describe(p change, row *eks.AccessRow) {
	t.carryOver(&p)
	lost := t.uncovered(p.was.rights, p.is.rights)
	row.Loses = len(lost) > 0 && p.After.Level != eks.UnknownLevel
	row.Gains = len(t.uncovered(p.is.rights, p.was.rights)) > 0 && p.Before.Level != eks.UnknownLevel
	t.markEdits(p)
	p.LostRights = t.explain(p, lost)
	row.RightsBefore, row.RightsAfter, row.UnlistedBefore, row.UnlistedAfter = p.was.listed(), p.is.listed(), p.was.unlisted, p.is.unlisted
	if p.was.isAdmin() && p.Before.Level != eks.Node {
		p.Before.Level, row.Before = eks.Admin, eks.Admin
	}
	if p.is.isAdmin() && p.After.Level != eks.Node {
		p.After.Level, row.After = eks.Admin, eks.Admin
	}
	if len(row.RightsAfter) > 0 {
		row.Obstacle = ""
	}
}

func describeBindings(members []join.Change[Object], all *objects) []eks.Binding {
	var bindings []eks.Binding
	for _, change := range members {
		if change.Action == eks.None && change.Before != nil && all.held[change.Before.key].IsChanged() {
			continue // a live read, or another state, knows nothing of what becomes of it
		}
		add := func(o *Object, presence eks.Presence) {
			if o == nil || o.binding == nil || o.binding.isDefault {
				return
			}
			bindings = append(bindings, eks.Binding{
				Plan: change.Plan, Address: change.Address, Action: change.Action, Role: o.binding.role.name, ClusterWide: o.kind.ClusterWide,
				Groups: o.binding.named(rbacv1.GroupKind), Users: o.binding.named(rbacv1.UserKind), Presence: presence,
				RoleKind: o.binding.role.kind, SubjectForms: o.binding.forms,
			})
		}
		if add(change.Before, eks.Presence{Before: true, After: change.Before == change.After}); change.After != change.Before {
			add(change.After, eks.Presence{After: true})
		}
	}
	return bindings
}

func (b *binding) named(kind string) []string {
	var names []string
	for _, one := range slices.DeleteFunc(slices.Clone(b.subjects), func(one subject) bool { return one.kind != kind }) {
		names = append(names, one.name)
	}
	return names
}
