package authz

import (
	"slices"

	"github.com/eksgate/eksgate/internal/fact"
)

// Reach is what a role may do, as far as its policies are in sight.
type Reach struct{ allowed, denied *index }

// Reach lists what the policies allow. It fails if that is more than any real role could have.
func (p Permissions) Reach() (reach Reach, ok bool) {
	allowed, allowedFit := grantsOf(Allow, p.Own...)
	denied, deniedFit := grantsOf(Deny, slices.Concat(p.Own, p.Limits)...)
	for _, limit := range p.Limits {
		if permitted, fits := grantsOf(Allow, limit); fits && !limit.IsBlind() {
			allowed = within(allowed, indexOf(permitted))
		}
	}
	reach.denied = indexOf(denied)
	reach.allowed = indexOf(slices.DeleteFunc(allowed, func(g Grant) bool {
		return g.isVoid() || reach.denied.spanning(g, func(deny Grant) bool {
			return !hasHole(deny.Resource) && implies(g.conditions, deny.conditions)
		}) >= 0
	}))
	return reach, allowedFit && deniedFit
}

// within returns the parts of the grants that another list has too.
func within(grants []Grant, others *index) (common []Grant) {
	for _, g := range grants {
		if others.holds(g) {
			common = append(common, g)
			continue
		}
		for _, other := range others.grants {
			if part, ok := g.meet(other); ok && len(common) < maxGrants {
				common = append(common, part)
			}
		}
	}
	return common
}

// IsEmpty reports whether nothing is allowed.
func (r Reach) IsEmpty() bool { return len(r.allowed.grants) == 0 }

// Difference is something that one reach has and another lacks.
type Difference struct {
	Grant
	// Certain is Maybe where that depends on a condition.
	Certain fact.Answer
	// Except lists the parts of it that both have.
	Except []Grant
}

// Beyond lists what a role may do with one reach, and not with the other.
func (r Reach) Beyond(other Reach) []Difference {
	var found []Difference
	var whole []Grant
	for _, g := range r.allowed.grants {
		if !other.allowed.holds(g) {
			difference := Difference{Grant: g, Certain: fact.Yes}
			if other.allowed.spanning(g, always) >= 0 {
				difference.Certain = fact.Maybe
			}
			found, whole = append(found, difference), append(whole, g)
		}
	}
	lost := indexOf(whole)
	for _, kept := range other.allowed.grants {
		if i := lost.spanning(kept, always); i >= 0 && found[i].Certain == fact.Yes {
			found[i].Except = append(found[i].Except, kept)
		}
	}
	for _, deny := range other.denied.grants {
		if r.denied.holds(deny) {
			continue
		}
		certain := fact.Yes
		if deny.IsConditional() || hasHole(deny.Resource) {
			certain = fact.Maybe
		}
		for _, g := range within([]Grant{deny}, r.allowed) {
			if lost.spanning(g, always) < 0 {
				found = append(found, Difference{Grant: g, Certain: certain})
			}
		}
	}
	return found
}
