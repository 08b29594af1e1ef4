package fact

import (
	"reflect"
	"slices"

	"github.com/eksgate/eksgate/internal/tf/op"
)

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
