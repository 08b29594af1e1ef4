package fact

import (
	"reflect"
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/tf/op"
)

// An unchanged copy must hide no change. A history sees to that by itself. These functions do so for lists of changes,
// and held.go for whole states.

// withoutIdleCopies drops a resource that one plan leaves alone, where another plan of the same state changes it.
// The copy would otherwise pass for a second object, which stays.
func withoutIdleCopies[T any](all []Change[T]) []Change[T] {
	type slot struct {
		address string
		cluster ClusterRef
	}
	slotOf := func(change Change[T]) slot {
		if member, ok := any(change.Before).(Member); ok {
			return slot{change.Address, member.Ref()}
		}
		return slot{address: change.Address}
	}
	changed := map[slot][]Change[T]{}
	for _, change := range all {
		if change.Before != nil && change.Action != op.None {
			changed[slotOf(change)] = append(changed[slotOf(change)], change)
		}
	}
	return slices.DeleteFunc(all, func(idle Change[T]) bool {
		if idle.Before == nil || idle.Action != op.None || idle.Imported {
			return false
		}
		return slices.ContainsFunc(changed[slotOf(idle)], func(other Change[T]) bool {
			return other.Plan != idle.Plan && reflect.DeepEqual(other.Before, idle.Before)
		})
	})
}

// Changed holds the identities of the objects that some plan updates or destroys.
func Changed[T any, K comparable](changes []Change[T], identity func(*T) K) map[K]bool {
	changed := map[K]bool{}
	for _, change := range changes {
		if change.Before != nil && change.Action != op.None && change.Action != op.Forget {
			changed[identity(change.Before)] = true
		}
	}
	return changed
}

// WithoutOvertaken drops what shows an object unchanged that some plan changes, whichever resource or origin that is.
func WithoutOvertaken[T any, K comparable](changes []Change[T], identity func(*T) K) []Change[T] {
	changed := Changed(changes, identity)
	return slices.DeleteFunc(slices.Clone(changes), func(idle Change[T]) bool {
		return idle.Before != nil && idle.Action == op.None && changed[identity(idle.Before)]
	})
}

// Foremost drops what one origin says of an object that an origin of higher precedence has too.
func Foremost[T any, K comparable](changes []Change[T], identity func(*T) K) []Change[T] {
	best := map[K]eks.Origin{}
	for _, change := range changes {
		if change.Before == nil {
			continue
		}
		if key := identity(change.Before); best[key] == "" || Precedence(change.Origin, best[key]) < 0 {
			best[key] = change.Origin
		}
	}
	return slices.DeleteFunc(slices.Clone(changes), func(change Change[T]) bool {
		return change.Before != nil && change.Origin != best[identity(change.Before)]
	})
}
