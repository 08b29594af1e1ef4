package rbac

import (
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
)

// scopes finds the rights that reach into a scope, without a search through all.
type scopes struct {
	byNamespace map[string][]held
	wide        []held
}

func scopesOf(rights []held) scopes {
	found := scopes{byNamespace: map[string][]held{}}
	for _, right := range rights {
		if right.Reach == "" || strings.Contains(right.Reach, "*") {
			found.wide = append(found.wide, right)
		} else {
			found.byNamespace[right.Reach] = append(found.byNamespace[right.Reach], right)
		}
	}
	return found
}

func (s scopes) within(scope string) []held {
	wide := slices.DeleteFunc(slices.Clone(s.wide), func(right held) bool { return !reaches(right.Reach, scope) })
	return append(wide, s.byNamespace[scope]...)
}

func rulesOf(rights []held) []*eks.RuleSet {
	var sets []*eks.RuleSet
	for _, right := range rights {
		sets = append(sets, right.Rules)
	}
	return sets
}

// uncovered lists the rights that allow something which the others do not. A role that is out of sight is covered
// only by itself, or by a right to do everything.
func (t *transition) uncovered(rights, others []held) []held {
	index := scopesOf(others)
	return slices.DeleteFunc(slices.Clone(rights), func(right held) bool {
		near := index.within(right.Reach)
		if right.Rules.Partial {
			return slices.ContainsFunc(near, func(other held) bool {
				return other.Role == right.Role || slices.Contains(other.Can, everything)
			})
		}
		isRewritten := func(other held) bool { return other.Role == right.Role && other.Rules.Partial }
		return slices.ContainsFunc(near, isRewritten) || len(t.sets.beyond(right.Rules, rulesOf(near)...)) == 0
	})
}

// carryOver keeps, as doubtful, a right whose binding or group is unknown until the apply.
func (t *transition) carryOver(p *change) {
	if p.After.Via == eks.NoRoute || len(t.after.open) == 0 && !p.After.GroupsUnknown {
		return
	}
	for _, right := range t.uncovered(p.was.rights, p.is.rights) {
		if o := t.after.object(right.binding); o != nil && (o.binding.partial || p.After.GroupsUnknown) {
			p.is.rights = append(p.is.rights, held{
				doubted(t.after.rightOf(right.binding, right.Via)), right.subject, right.binding,
			})
		}
	}
}

// markEdits says what a role that is held on both sides gains and loses.
func (t *transition) markEdits(p change) {
	former := map[[3]string]*eks.RuleSet{}
	for _, right := range p.was.rights {
		former[[3]string{right.Role, right.Reach, right.Via}] = right.Rules
	}
	for i, right := range p.is.rights {
		if was := former[[3]string{right.Role, right.Reach, right.Via}]; was != nil && !was.Partial &&
			!right.Rules.Partial {
			p.is.rights[i].Gains = inWords(t.sets.beyond(right.Rules, was), right.Rules.Secret)
			p.is.rights[i].Loses = inWords(t.sets.beyond(was, right.Rules), was.Secret)
		}
	}
}
