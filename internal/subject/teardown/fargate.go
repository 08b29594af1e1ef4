package teardown

import (
	"path"
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/compute"
)

func (s *site) emptiedProfiles() (found []eks.EmptiedProfile) {
	for _, change := range s.profiles {
		if change.Before == nil || !change.Action.Removes() {
			continue
		}
		emptied := eks.EmptiedProfile{Name: change.Before.Name, Resource: change.Resource}
		for _, selector := range change.Before.Selectors {
			isListed := func(other eks.UnservedNamespace) bool { return other.Name == selector.Namespace }
			isServed, returns := s.successorsOf(change, selector)
			if !isServed && !s.isGone(key{kind: namespaceKind, name: selector.Namespace}) &&
				!slices.ContainsFunc(emptied.Namespaces, isListed) {
				emptied.Namespaces = append(emptied.Namespaces, eks.UnservedNamespace{
					Name: selector.Namespace, Returns: returns, Inhabited: s.isInhabited(selector.Namespace),
				})
			}
		}
		if len(emptied.Namespaces) > 0 {
			found = append(found, emptied)
		}
	}
	return found
}

// successorsOf reports whether another profile takes a selector's pods when their own goes, and whether one does later.
func (s *site) successorsOf(gone fact.Change[compute.Profile], selector eks.Selector) (atOnce, later bool) {
	takesThem := func(other eks.Selector) bool {
		return selects(other.Namespace, selector.Namespace) && (!other.Labelled || selector.Labelled)
	}
	for _, other := range s.profiles {
		switch {
		case other.After == nil || !slices.ContainsFunc(other.After.Selectors, takesThem):
		case other.Action.Adds():
			atOnce, later = atOnce || s.order.Handover(other.Resource, gone.Resource) == eks.Earlier, true
		case !isRemoved(s.profiles, other.After.Name, profileName): // or it is the account's copy of one that goes
			atOnce = true
		}
	}
	return atOnce, later
}

func selects(pattern, namespace string) bool {
	fits, _ := path.Match(pattern, namespace) // EKS allows * and ?, and nothing malformed
	return fits
}

func (s *site) isInhabited(pattern string) bool {
	return selects(pattern, "kube-system") || slices.ContainsFunc(s.objects, func(change fact.Change[object]) bool {
		o := change.After
		return o != nil && (o.kind == namespaceKind && selects(pattern, o.name) ||
			o.namespace != "" && selects(pattern, o.namespace))
	})
}

func profileName(profile *compute.Profile) string { return profile.Name }

func groupName(group *compute.Group) string { return group.Name }

// isRemoved reports whether any plan destroys the object of a name.
func isRemoved[T any](changes []fact.Change[T], name string, nameOf func(*T) string) bool {
	return slices.ContainsFunc(changes, func(change fact.Change[T]) bool {
		return change.Before != nil && change.Action.Removes() && nameOf(change.Before) == name
	})
}
