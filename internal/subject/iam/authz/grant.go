package authz

import (
	"cmp"
	"slices"
	"strings"
)

// Grant is one action of a statement on one of its resources. Either may be a pattern, and is "*" in a Not form.
type Grant struct {
	Action, Resource string
	// ButActions and ButResources are what a Not form leaves out.
	ButActions, ButResources []string

	folded     string
	conditions []Condition
}

// IsConditional reports whether it holds only for some requests.
func (g Grant) IsConditional() bool { return len(g.conditions) > 0 }

// maxGrants is far more than the size of its policies lets a role have.
const maxGrants = 200_000

// grantsOf leaves out the blind statements. It fails if there are too many grants.
func grantsOf(effect string, policies ...Policy) (grants []Grant, ok bool) {
	for _, policy := range policies {
		for i := range policy {
			s := &policy[i]
			if s.Effect != effect || s.IsBlind() {
				continue
			}
			actions, butActions := s.Actions.split()
			resources, butResources := s.Resources.split()
			if len(grants)+len(actions)*len(resources) > maxGrants {
				return nil, false
			}
			for _, action := range actions {
				for _, resource := range resources {
					grants = append(grants, Grant{
						action, resource, butActions, butResources, strings.ToLower(action), s.Conditions,
					})
				}
			}
		}
	}
	return grants, true
}

func (e Element) split() (patterns, exceptions []string) {
	if e.Not {
		return []string{"*"}, e.Patterns
	}
	return e.Patterns, nil
}

// spans reports whether a grant is about all that another is, whatever their conditions.
func (g Grant) spans(other Grant) bool {
	return covers(g.folded, other.folded) && covers(widened(g.Resource), other.Resource) &&
		!cuts(lowered(g.ButActions), lowered(other.ButActions), other.folded) &&
		!cuts(g.ButResources, other.ButResources, other.Resource)
}

func lowered(texts []string) (lower []string) {
	for _, text := range texts {
		lower = append(lower, strings.ToLower(text))
	}
	return lower
}

// cuts reports whether some exception takes a part of a pattern that the pattern's own exceptions leave.
func cuts(exceptions, own []string, pattern string) bool {
	return slices.ContainsFunc(exceptions, func(exception string) bool {
		return overlaps(exception, pattern) && !isAmong(exception, own)
	})
}

func isAmong(pattern string, wider []string) bool {
	return slices.ContainsFunc(wider, func(other string) bool { return covers(other, pattern) })
}

// isVoid reports whether the exceptions of a grant leave nothing of it.
func (g Grant) isVoid() bool {
	return isAmong(g.folded, lowered(g.ButActions)) || isAmong(g.Resource, g.ButResources)
}

// meet returns what two grants have in common. Where neither pattern covers the other, it keeps the first's.
func (g Grant) meet(other Grant) (common Grant, ok bool) {
	if !overlaps(g.folded, other.folded) || !overlaps(widened(g.Resource), widened(other.Resource)) {
		return g, false
	}
	if g.folded != other.folded && covers(g.folded, other.folded) {
		g.Action, g.folded = other.Action, other.folded
	}
	if covers(g.Resource, other.Resource) {
		g.Resource = other.Resource
	}
	g.conditions = slices.Concat(g.conditions, other.conditions)
	g.ButActions = slices.DeleteFunc(slices.Concat(g.ButActions, other.ButActions), func(action string) bool {
		return !overlaps(strings.ToLower(action), g.folded)
	})
	g.ButResources = slices.DeleteFunc(slices.Concat(g.ButResources, other.ButResources), func(resource string) bool {
		return !overlaps(resource, g.Resource)
	})
	return g, !g.isVoid()
}

// index finds the grants that span another, by the text before the first wildcard of their action and resource.
type index struct {
	grants []Grant
	stems  stems[*stems[[]int]]
}

type stems[T any] struct {
	byStem  map[string]T
	lengths []int
}

func (s *stems[T]) update(pattern string, change func(T) T) {
	pattern = widened(pattern)
	if end := strings.IndexAny(pattern, "*?"); end >= 0 {
		pattern = pattern[:end]
	}
	if s.byStem == nil {
		s.byStem = map[string]T{}
	}
	if !slices.Contains(s.lengths, len(pattern)) {
		s.lengths = append(s.lengths, len(pattern))
	}
	s.byStem[pattern] = change(s.byStem[pattern])
}

func (s *stems[T]) starting(text string) (found []T) {
	for _, length := range s.lengths {
		if item, ok := s.byStem[text[:min(length, len(text))]]; ok && length <= len(text) {
			found = append(found, item)
		}
	}
	return found
}

func indexOf(grants []Grant) *index {
	x := &index{grants: grants}
	for i, g := range grants {
		x.stems.update(g.folded, func(resources *stems[[]int]) *stems[[]int] {
			resources = cmp.Or(resources, &stems[[]int]{})
			resources.update(g.Resource, func(list []int) []int { return append(list, i) })
			return resources
		})
	}
	return x
}

// spanning returns the position of a grant that spans the given one and passes a test, or -1.
func (x *index) spanning(g Grant, test func(Grant) bool) int {
	for _, resources := range x.stems.starting(g.folded) {
		for _, list := range resources.starting(g.Resource) {
			for _, i := range list {
				if x.grants[i].spans(g) && test(x.grants[i]) {
					return i
				}
			}
		}
	}
	return -1
}

func always(Grant) bool { return true }

// holds reports whether some grant applies to every request that the given one does.
func (x *index) holds(g Grant) bool {
	return x.spanning(g, func(wider Grant) bool { return implies(g.conditions, wider.conditions) }) >= 0
}
