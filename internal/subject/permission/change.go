package permission

import (
	"cmp"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/redact"
	"github.com/eksgate/eksgate/internal/subject/iam"
	"github.com/eksgate/eksgate/internal/subject/iam/authz"
	"github.com/eksgate/eksgate/internal/support/iamarn"
)

// sessionKey is all of a workload's identity that bears on what its pods may do.
type sessionKey struct {
	role, through, policy string
	isTagged, isBroken    bool
}

func keyOf(i eks.Identity) sessionKey {
	return sessionKey{i.Role, i.Through, i.SessionPolicy, i.Tagged, i.State == eks.Broken}
}

// Row adds what a workload loses and gains to its row.
func (all *Allowances) Row(c eks.Core, w eks.Workload, row eks.WorkloadRow) eks.WorkloadRow {
	change := all.changeOf(c, w)
	row.PermissionsLost, row.PermissionsGained, row.Emptied = change.Lost, change.Gained, change.Emptied
	row.ActionsLost, row.ActionsGained = actionsOf(change.Lost), actionsOf(change.Gained)
	return row
}

func actionsOf(permissions []eks.Permission) (actions []string) {
	for _, p := range permissions {
		if p.Action != "" {
			actions = append(actions, p.Action)
		}
	}
	return slices.Compact(actions)
}

// changeOf is empty unless the workload gets a role on both sides.
func (all *Allowances) changeOf(c eks.Core, w eks.Workload) eks.PermissionChange {
	key := [2]sessionKey{keyOf(w.Before), keyOf(w.After)}
	isSame := key[0].role == key[1].role && key[0].policy == key[1].policy
	if roleOf(w, false) == "" || roleOf(w, true) == "" || isSame && !all.iam.Alters(w.After.Role) {
		return eks.PermissionChange{}
	}
	change, isCompared := all.compared[key]
	if !isCompared || w.After.SessionPolicy != "" { // which is in the workload's own association
		change = all.compare(SessionOf(all.iam, c, w, false), SessionOf(all.iam, c, w, true))
		all.compared[key] = change
	}
	change.Workload, change.Protected = w.Namespace+"/"+w.ServiceAccount, w.Protected
	change.Doubt = cmp.Or(change.Doubt, doubtOf(w))
	if w.Before.Role != w.After.Role {
		change.Blame = blameless
		change.Culprit = tieOf(w)
	}
	return change
}

func (all *Allowances) compare(before, after Session) eks.PermissionChange {
	change := eks.PermissionChange{Role: after.Role, RoleName: iamarn.Short(after.Role), Blame: blameless}
	went, came := before.changed(after), after.changed(before)
	if len(went)+len(came) == 0 {
		return change
	}
	was, wasRead := before.Policies().Reach()
	is, isRead := after.Policies().Reach()
	isSecret := slices.ContainsFunc(slices.Concat(went, came), func(p iam.Document) bool { return p.Text.Secret() })
	if blind := blindChange(before, after); !wasRead || !isRead || blind != nil {
		// A policy that only joins the others is taken to deny nothing.
		change.Unknown = len(went) > 0 || len(after.Limits) > len(before.Limits)
		change.Blame = blaming(eks.NoHindrance, *cmp.Or(blind, &slices.Concat(came, went)[0]))
	} else {
		change.Lost = all.listed(was.Beyond(is), went, isSecret)
		change.Blame = blameForLoss(went, came, after)
	}
	if wasRead && isRead && !slices.ContainsFunc(went, isUnlisted) {
		change.Gained = all.listed(is.Beyond(was), came, isSecret)
	}
	if len(after.Own) == 0 && all.isNew(after.Role) {
		change.Doubt = policiesElsewhere
	}
	if i := slices.IndexFunc(after.Own, func(p iam.Document) bool { return p.Policy.IsBlind() }); i >= 0 {
		change.Doubt = after.Own[i].Title() + " is out of sight"
	}
	keepsUnseen := slices.ContainsFunc(after.Own, func(p iam.Document) bool {
		return p.Policy.IsBlind() && !isUnlisted(p)
	})
	change.Emptied = len(change.Lost) > 0 && is.IsEmpty() && !keepsUnseen
	return change
}

func isUnlisted(policy iam.Document) bool { return policy.Kind == eks.UnlistedPolicy }

// blameForLoss points at the first policy that is edited or goes, or else at the one that comes to limit or deny.
func blameForLoss(went, came []iam.Document, after Session) eks.Blame {
	found := blameless
	for _, policy := range slices.Backward(went) {
		if now := after.counterpart(policy); now != nil {
			found = blaming(eks.PolicyEdited, *now)
		} else if policy.Kind == eks.ManagedPolicy || policy.Kind == eks.InlinePolicy {
			found = blaming(eks.PolicyRemoved, policy)
			found.Detached = []eks.IAMPolicy{policy.IAMPolicy}
		}
	}
	for _, policy := range came {
		switch denies := func(s authz.Statement) bool { return s.Effect == authz.Deny }; {
		case found.Obstacle != eks.NoHindrance:
		case policy.Kind == eks.BoundaryPolicy || policy.Kind == eks.SessionPolicy:
			found = blaming(eks.OutOfBounds, policy)
		case slices.ContainsFunc(policy.Policy, denies):
			found = blaming(eks.Denied, policy)
		}
	}
	return found
}

// listed puts differences into the model's terms, with those of the policies that are out of sight.
func (all *Allowances) listed(differences []authz.Difference, policies []iam.Document, isSecret bool) []eks.Permission {
	var list []eks.Permission
	scope := func(action, resource string) eks.Scope {
		return eks.Scope{Action: all.mask(action), Resource: all.mask(resource)}
	}
	for _, d := range differences {
		p := eks.Permission{Scope: scope(d.Action, d.Resource), Conditional: d.Certain == fact.Maybe}
		for _, kept := range d.Except {
			p.Except = append(p.Except, scope(kept.Action, kept.Resource))
		}
		for _, action := range d.ButActions {
			p.Except = append(p.Except, scope(action, d.Resource))
		}
		for _, resource := range d.ButResources {
			p.Except = append(p.Except, scope(d.Action, resource))
		}
		slices.SortFunc(p.Except, compareScopes)
		p.Except = slices.Compact(p.Except)
		list = append(list, p)
	}
	slices.SortStableFunc(list, func(a, b eks.Permission) int {
		return cmp.Or(compareScopes(a.Scope, b.Scope), int(fact.AnswerOf(a.Conditional)-fact.AnswerOf(b.Conditional)))
	})
	list = slices.CompactFunc(list, func(a, b eks.Permission) bool { return a.Scope == b.Scope })
	if isSecret && len(list) > 0 {
		isSure := slices.ContainsFunc(list, func(p eks.Permission) bool { return !p.Conditional })
		list = []eks.Permission{{Scope: eks.Scope{Action: redact.Masked, Resource: "*"}, Conditional: !isSure}}
	}
	for _, policy := range policies {
		if policy.Kind == eks.ManagedPolicy && !policy.InSight() && !policy.Unknown {
			list = append(list, eks.Permission{Policy: policy.Name})
		}
	}
	return list
}

func compareScopes(a, b eks.Scope) int {
	return cmp.Or(strings.Compare(a.Action, b.Action), strings.Compare(a.Resource, b.Resource))
}
