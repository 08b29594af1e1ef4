package authz

import (
	"slices"

	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/support/iamarn"
)

// Permissions is all that decides what a role may do.
type Permissions struct {
	// Role is its ARN.
	Role string
	// Own holds its inline and managed policies, of which any may allow. Each of Limits must allow too: its boundary,
	// and the policy of its session.
	Own, Limits []Policy
}

// Guard is the policy of a resource that must itself admit a caller, or the caller's account: a key, or a role.
type Guard struct {
	Policy
	Account string
}

// Part is a kind of policy that bears on a request.
type Part int

// The parts.
const (
	Own Part = iota
	Limit
	Guarding
)

// Ground is one policy's share in a verdict. The decision of one that denies says how surely it does.
type Ground struct {
	Decision
	Part Part
	// Position is the policy's among those of its part. It is -1 when a role has none that names the action.
	Position int
}

// Verdict is the answer to a request. The last of its grounds decides.
type Verdict struct {
	fact.Answer
	Grounds []Ground
}

// Deciding returns the ground that decides.
func (v Verdict) Deciding() Ground { return v.Grounds[len(v.Grounds)-1] }

// Decide says whether the role may make a request. The guard may be nil.
func (p Permissions) Decide(request Request, guard *Guard) Verdict {
	request.Kind = ""
	best := p.decide(request, guard)
	if request.Resource != "" || best.Answer == fact.No {
		return best
	}
	// An Allow may reach only what a Deny or a limit rules out, so each of its resources is tried by itself.
	best.Answer = -1
	for _, within := range p.scopes(request) {
		request.Within = within
		if verdict := p.decide(request, guard); verdict.Answer > best.Answer {
			best = verdict
		}
		if best.Answer == fact.Yes {
			break
		}
	}
	return best
}

// scopes lists the parts of a request's scope on which the role's own policies allow its action.
func (p Permissions) scopes(request Request) []string {
	var scopes []string
	for _, policy := range p.Own {
		for i := range policy {
			s := &policy[i]
			if allowed, _ := policy[i : i+1].weigh(request); allowed.Answer == fact.No {
				continue
			}
			for _, pattern := range s.Resources.Patterns {
				switch pattern = s.resolved(pattern, request); {
				case s.Resources.Not || hasHole(pattern):
					scopes = append(scopes, request.scope())
				case covers(request.scope(), pattern):
					scopes = append(scopes, pattern)
				case overlaps(request.scope(), pattern):
					scopes = append(scopes, request.scope())
				}
			}
		}
	}
	if len(scopes) == 0 {
		return []string{request.scope()}
	}
	slices.Sort(scopes)
	return slices.Compact(scopes)
}

func (p Permissions) decide(request Request, guard *Guard) Verdict {
	own, denial := Ground{Position: -1}, Ground{}
	weigh := func(part Part, position int, policy Policy, request Request) Ground {
		allowed, denied := policy.weigh(request)
		if denied.Answer > denial.Answer {
			denied.Stage = Denied
			denial = Ground{denied, part, position}
		}
		return Ground{allowed, part, position}
	}
	for i, policy := range p.Own {
		if found := weigh(Own, i, policy, request); found.Statement != nil && isBetter(found.Decision, own.Decision) {
			own = found
		}
	}
	var limits []Ground
	for i, policy := range p.Limits {
		limits = append(limits, weigh(Limit, i, policy, request))
	}
	verdict := allOf(append(limits, own)...)
	if guard != nil {
		role := iamarn.Parse(p.Role)
		as := func(callers ...string) Ground {
			request.Kind, request.Callers = "AWS", callers
			allowed, _ := guard.weigh(request)
			return Ground{Decision: allowed, Part: Guarding}
		}
		anyone, named, admitted := as(), as(p.Role), as(p.Role, role.Account, role.Root())
		weigh(Guarding, 0, guard.Policy, request)
		verdict = allOf(slices.Concat(limits, []Ground{own, admitted})...)
		if guard.Account == role.Account || guard.Account == iamarn.AnyAccount || role.Account == iamarn.AnyAccount {
			// Within an account, the guard's word for the role is enough. A boundary still binds a role that it names.
			anyone.Answer = min(anyone.Answer, fact.Maybe)
			verdict = bestOf(verdict, allOf(append(limits, named)...), allOf(anyone))
		}
	}
	if denial.Not() < verdict.Answer || denial.Answer == fact.Yes {
		return Verdict{denial.Not(), append(slices.DeleteFunc(verdict.Grounds, isRefusal), denial)}
	}
	return verdict
}

func isRefusal(g Ground) bool { return g.Answer == fact.No }

// allOf needs each ground to allow. The weakest decides.
func allOf(grounds ...Ground) Verdict {
	grounds = slices.Clone(grounds)
	slices.SortStableFunc(grounds, func(a, b Ground) int { return int(b.Answer - a.Answer) })
	return Verdict{grounds[len(grounds)-1].Answer, grounds}
}

// bestOf returns the first of the verdicts that allow most surely.
func bestOf(verdicts ...Verdict) Verdict {
	return slices.MaxFunc(verdicts, func(a, b Verdict) int { return int(a.Answer - b.Answer) })
}
