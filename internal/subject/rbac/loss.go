package rbac

import (
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/tf/op"
)

// explain keeps the lost rights whose two halves no longer meet. The others are plain demotions, or go with their
// grant.
func (t *transition) explain(p change, lost []held) []eks.LostRight {
	if len(lost) == 0 || p.After.Via == eks.NoRoute || p.After.Level == eks.UnknownLevel || p.After.GroupsUnknown {
		return nil
	}
	var explained []eks.LostRight
	was, is := scopesOf(p.was.rights), scopesOf(p.is.rights)
	for _, right := range lost {
		var loss *eks.LostRight
		switch {
		case right.Doubtful || t.after.destroys(right.Reach):
		case right.Via == eks.ViaPolicy:
			loss = t.emptyScope(p, right, was)
		case right.binding != key{}:
			loss = t.lostBinding(p, right, was, is)
		}
		if loss != nil {
			loss.Right = right.Right
			explained = append(explained, *loss)
		}
	}
	return explained
}

// emptyScope finds a policy that leaves a namespace in sight for a name that fits none.
func (t *transition) emptyScope(p change, right held, was scopes) *eks.LostRight {
	seesNamespaces := t.after.surveyed || !slices.Contains(builtinNamespaces, right.Reach)
	if !seesNamespaces || right.ClusterWide || !t.after.hasNamespace(right.Reach) {
		return nil
	}
	for _, now := range p.is.rights {
		isNew := !slices.ContainsFunc(was.within(now.Reach), func(old held) bool { return old.Role == now.Role })
		if now.Role == right.Role && isNew && now.Known && !now.ClusterWide && !t.after.hasNamespace(now.Reach) {
			return &eks.LostRight{Cause: eks.EmptyScope, Culprit: associationOf(p, now), Name: now.Scope}
		}
	}
	return nil
}

func associationOf(p change, right held) eks.Resource {
	return p.Associations[slices.IndexFunc(p.Associations, func(a eks.Association) bool {
		return a.Policy.Name == right.Role
	})].Resource
}

func (t *transition) lostBinding(p change, right held, was, is scopes) *eks.LostRight {
	near := is.within(right.Reach)
	for _, now := range near {
		if now.Rules.Missing && now.subject == right.subject {
			role := t.after.object(now.binding).binding.role
			return &eks.LostRight{Cause: eks.RoleMissing, Culprit: t.culprit(role, now.binding), Name: role.name}
		}
	}
	if slices.ContainsFunc(near, func(now held) bool { return now.binding == right.binding }) {
		return t.unseenRole(right) // the binding still holds, with another role or other rules
	}
	if i := slices.IndexFunc(near, func(now held) bool {
		isNew := !slices.ContainsFunc(was.within(right.Reach), func(old held) bool { return old.Role == now.Role })
		return now.Via == eks.ViaPolicy && isNew
	}); i >= 0 {
		return t.weakerPolicy(p, right, near, near[i])
	}
	if len(t.after.open) > 0 {
		return nil
	}
	if !slices.Contains(p.is.subjects, right.subject) {
		return t.renamedGrant(p, right)
	}
	if name := t.strayName(right); name != "" {
		return &eks.LostRight{Cause: eks.SubjectRenamed, Culprit: t.culprit(right.binding), Name: name}
	}
	if len(t.after.bound[right.subject]) == 0 {
		return &eks.LostRight{Cause: eks.Unbound, Culprit: t.culprit(right.binding), Name: right.subject.name}
	}
	return nil
}

// unseenRole finds a binding that leaves a role which stays in a plan, for a name that nothing in sight has.
func (t *transition) unseenRole(right held) *eks.LostRight {
	former, now := t.before.object(right.binding).binding.role, t.after.object(right.binding).binding.role
	if t.after.object(former) == nil || now.name == unknown || t.after.roleAt(now) != nil {
		return nil
	}
	return &eks.LostRight{Cause: eks.RoleUnseen, Culprit: t.culprit(right.binding), Name: now.name}
}

// culprit returns the first of the objects that a plan changes, or else the last.
func (t *transition) culprit(keys ...key) (resource eks.Resource) {
	for _, k := range keys {
		resource = t.after.held[k].Holder()
		if resource.Action != op.None {
			break
		}
	}
	return resource
}

// weakerPolicy overlooks the few rules by which Kubernetes' view, edit and admin always exceed EKS's policies.
func (t *transition) weakerPolicy(p change, right held, near []held, policy held) *eks.LostRight {
	kept := rulesOf(near)
	if defaultRoles()[t.before.object(right.binding).binding.role] != nil {
		kept = append(kept, t.sets.listed("view-kubernetes-only"), t.sets.listed("edit-kubernetes-only"))
	}
	rest := t.sets.beyond(right.Rules, kept...)
	if len(rest) == 0 || slices.ContainsFunc(kept, func(set *eks.RuleSet) bool { return set.Partial }) {
		return nil
	}
	return &eks.LostRight{
		Cause: eks.WeakerPolicy, Culprit: associationOf(p, policy), Name: policy.Role,
		Examples: inWords(rest, right.Rules.Secret),
	}
}

// renamedGrant finds a new name of the same kind on the grant, which nothing binds.
func (t *transition) renamedGrant(p change, right held) *eks.LostRight {
	for _, one := range p.is.subjects {
		if one.kind == right.subject.kind && !slices.Contains(p.was.subjects, one) && len(t.after.bound[one]) == 0 &&
			!strings.HasPrefix(one.name, "system:") {
			grant := p.Grants[slices.IndexFunc(p.Grants, func(g eks.Grant) bool { return g.Kind == p.After.Via })]
			return &eks.LostRight{Cause: eks.GrantRenamed, Culprit: grant.Resource, Name: one.name}
		}
	}
	return nil
}

// strayName finds a new subject on the binding, which no principal has.
func (t *transition) strayName(right held) string {
	now := t.after.object(right.binding)
	if now == nil {
		return ""
	}
	former := t.before.object(right.binding).binding.subjects
	for _, one := range now.binding.subjects {
		if !slices.Contains(former, one) && !t.claimed[one] {
			return one.name
		}
	}
	return ""
}
