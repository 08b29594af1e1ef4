package permission

import (
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/iam"
	"github.com/eksgate/eksgate/internal/subject/iam/authz"
	"github.com/eksgate/eksgate/internal/subject/needs"
	"github.com/eksgate/eksgate/internal/support/iamarn"
)

const (
	assumeRole = "sts:AssumeRole"
	tagSession = "sts:TagSession"
)

// chainNeedsOf is about the roles that a pod gets by way of another. The tags of Pod Identity pass on to each.
func (s *site) chainNeedsOf(w eks.Workload) []eks.Need {
	if w.After.Via != eks.PodIdentity || roleOf(w, true) == "" {
		return nil
	}
	r := runner{
		Component: &needs.Component{Title: "each pod of " + w.Namespace + "/" + w.ServiceAccount}, workload: &w,
		user: w.Association.Resource, roles: bothSides(func(isAfter bool) string { return roleOf(w, isAfter) }),
	}
	isChanged := keyOf(w.Before) != keyOf(w.After) || s.iam.Alters(w.After.Role)
	var rows []eks.Need
	if w.After.Through != "" && (isChanged || s.iam.Alters(w.After.Through)) {
		rows = s.rows(r, s.targetDemand(w))
	}
	if !w.After.Tagged || !isChanged && !s.iam.AltersTrust() {
		return rows
	}
	r.doubt = "the pods may never assume it"
	sessions := s.sessions(r)
	for _, second := range s.secondRoles(sessions.after) {
		d := demand{
			Actions: needs.Actions{
				Need: needs.Need{To: "assume that role", Vital: true}, Actions: []string{tagSession},
			},
			sessions: sessions, guards: s.trustOf(second),
		}
		d.applies = pair[bool]{w.Before.Tagged && r.roles.before != "" && d.mayAssume(false), true}
		if (isChanged || s.iam.Alters(second)) && d.mayAssume(true) {
			rows = append(rows, s.rows(r, d)...)
		}
	}
	return rows
}

// targetDemand is what an association's role needs of its own policies, to go on to the target role.
func (s *site) targetDemand(w eks.Workload) demand {
	d := demand{
		Actions: needs.Actions{Need: needs.Need{To: "get its role", Vital: true}, Actions: []string{assumeRole}},
		guards:  s.trustOf(w.After.Role),
		applies: pair[bool]{w.Before.Through != "" && roleOf(w, false) == w.After.Role, true},
		sessions: bothSides(func(isAfter bool) Session {
			return Session{Permissions: s.iam.Permissions(identityOf(w, isAfter).Through, isAfter)}
		}),
	}
	if w.After.Tagged {
		d.Actions.Actions = append(d.Actions.Actions, tagSession)
	}
	return d
}

func (s *site) trustOf(role string) pair[*iam.Document] {
	return bothSides(func(isAfter bool) *iam.Document { return new(s.iam.TrustDocument(role, isAfter)) })
}

func (d demand) mayAssume(isAfter bool) bool {
	return d.ask(d.sessions.on(isAfter), assumeRole, isAfter).Answer != fact.No
}

// secondRoles lists the roles that a session is meant to assume: those that trust its role by name, and those that its
// own policies name. A policy that allows any role shows no such intent.
func (s *site) secondRoles(session Session) []string {
	roles := slices.Clone(s.iam.TrustingRole(session.Role))
	for _, policy := range session.Own {
		for _, pattern := range policy.Policy.ResourcesOf(assumeRole) {
			switch name := iamarn.Parse(pattern).Name; {
			case !iamarn.IsRole(pattern) || strings.Trim(name, "*") == "":
			case !strings.ContainsAny(pattern, "*?(") || s.iam.Principals[pattern] != nil:
				roles = append(roles, pattern)
			default:
				trustAccount := s.iam.TrustingRole(iamarn.Parse(session.Role).Root())
				roles = append(roles, slices.DeleteFunc(slices.Clone(trustAccount),
					func(role string) bool { return !authz.Fits(pattern, role) })...)
			}
		}
	}
	slices.Sort(roles)
	return slices.DeleteFunc(slices.Compact(roles), func(role string) bool {
		return role == session.Role || !s.iam.Exists(role).After
	})
}
