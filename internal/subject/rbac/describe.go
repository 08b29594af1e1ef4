package rbac

import (
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/cluster"
)

// transition is a cluster's RBAC on both sides of the apply.
type transition struct {
	cluster       eks.Core
	before, after *snapshot
	sets          *ruleSets
	// claimed holds the subjects that some principal has after the apply.
	claimed map[subject]bool
}

// change is one principal on both sides.
type change struct {
	*eks.Principal
	was, is holder
}

// Objects holds the Kubernetes objects of every cluster of a run.
type Objects struct {
	members cluster.Members[Object]
	sets    *ruleSets
}

// Join sorts the Kubernetes objects of a run by cluster.
func Join(run fact.Run, clusters *cluster.Index) *Objects {
	return &Objects{members: cluster.MembersOf[Object](run, clusters), sets: newRuleSets()}
}

// Rights is what RBAC adds to the picture of a cluster.
type Rights struct {
	// Principals are those that sign in, now with the level that RBAC gives them, and what they lose or are refused.
	Principals []eks.Principal
	// Summaries is keyed by the ARN of a principal that has a grant.
	Summaries           map[string]Summary
	Bindings            []eks.Binding
	DestroyedNamespaces []eks.DestroyedNamespace
}

// Summary is what one principal may do on each side of the apply.
type Summary struct {
	Before, After                 []eks.Right
	UnlistedBefore, UnlistedAfter []eks.Right
	UnboundBefore, UnboundAfter   []string
	Gains, Loses                  bool
}

// Of works out the rights on a cluster. The nodes and pods say which namespaces are still named.
func (o *Objects) Of(c *cluster.Joined, signIn eks.SignIn, nodes eks.Compute, pods eks.Pods) Rights {
	members := o.members[c]
	all := newObjects(members, c.Core.Live.RBAC)
	t := &transition{
		cluster: c.Core, before: newSnapshot(all, false, o.sets), after: newSnapshot(all, true, o.sets),
		sets: o.sets, claimed: map[subject]bool{},
	}
	rights := Rights{Principals: slices.Clone(signIn.Principals), Summaries: map[string]Summary{}}
	changes := t.changes(rights.Principals)
	for _, p := range changes {
		if len(p.Grants) > 0 {
			rights.Summaries[p.ARN] = t.describe(p)
		}
	}
	t.checkWrites(members, changes)
	members = fact.WithoutOvertaken(members, func(o *Object) key { return o.key })
	rights.Bindings = describeBindings(members)
	rights.DestroyedNamespaces = t.destroyedNamespaces(members, tenants{rights.Principals, nodes, pods})
	return rights
}

func (t *transition) changes(principals []eks.Principal) []change {
	var changes []change
	for i := range principals {
		p := &principals[i]
		one := change{p, t.before.holderOf(p), t.after.holderOf(p)}
		for _, subject := range one.is.subjects {
			t.claimed[subject] = true
		}
		changes = append(changes, one)
	}
	return changes
}

func (t *transition) describe(p change) Summary {
	t.carryOver(&p)
	lost := t.uncovered(p.was.rights, p.is.rights)
	summary := Summary{
		Loses: len(lost) > 0 && p.After.Level != eks.UnknownLevel,
		Gains: len(t.uncovered(p.is.rights, p.was.rights)) > 0 && p.Before.Level != eks.UnknownLevel,
	}
	t.markEdits(p)
	p.LostRights = t.explain(p, lost)
	summary.Before, summary.UnlistedBefore = p.was.listed(), p.was.unlisted
	summary.After, summary.UnlistedAfter = p.is.listed(), p.is.unlisted
	summary.UnboundBefore = t.before.unbound(p.Before, p.After)
	summary.UnboundAfter = t.after.unbound(p.After, p.Before)
	if p.was.isAdmin() && p.Before.Level != eks.Node {
		p.Before.Level = eks.Admin
	}
	if p.is.isAdmin() && p.After.Level != eks.Node {
		p.After.Level = eks.Admin
	}
	return summary
}

func describeBindings(members []fact.Change[Object]) []eks.Binding {
	var bindings []eks.Binding
	for _, change := range members {
		add := func(o *Object, presence eks.Presence) {
			if o == nil || o.binding == nil || o.binding.isDefault {
				return
			}
			bindings = append(bindings, eks.Binding{
				Plan: change.Plan, Address: change.Address, Action: change.Action, Role: o.binding.role.name,
				ClusterWide: o.kind.ClusterWide,
				Groups:      o.binding.named(rbacv1.GroupKind), Users: o.binding.named(rbacv1.UserKind),
				Presence: presence,
				RoleKind: o.binding.role.kind, SubjectForms: o.binding.forms,
			})
		}
		add(change.Before, eks.Presence{Before: true, After: change.Before == change.After})
		if change.After != change.Before {
			add(change.After, eks.Presence{After: true})
		}
	}
	return bindings
}

func (b *binding) named(kind string) []string {
	var names []string
	for _, one := range slices.DeleteFunc(slices.Clone(b.subjects), func(one subject) bool {
		return one.kind != kind
	}) {
		names = append(names, one.name)
	}
	return names
}
