// Package fact holds what plans, states and the account say about objects, and makes one history of all that is said
// about each. It is all that a live read needs.
package fact

import (
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/tf/op"
)

// Change is one object before and after the apply. A side is nil when the object is not there.
type Change[T any] struct {
	eks.Resource
	Before, After *T
}

// Sides lists the object on the sides on which it is there, the earlier first, for code that does not know its type.
func (c *Change[T]) Sides() (from *eks.Resource, sides []any) {
	for _, side := range []*T{c.Before, c.After} {
		if side != nil {
			sides = append(sides, side)
		}
	}
	return &c.Resource, sides
}

// AppendTo returns a function for Split that files changes in a map of lists.
func AppendTo[T any](lists map[string][]T) func(string, T) {
	return func(key string, item T) { lists[key] = append(lists[key], item) }
}

// AddOnce adds an item to a list in a map, unless it is there.
func AddOnce[K, T comparable](lists map[K][]T, key K, item T) {
	if !slices.Contains(lists[key], item) {
		lists[key] = append(lists[key], item)
	}
}

// HeldBy describes an object that one resource holds.
func HeldBy(resource eks.Resource) eks.Holding {
	return eks.Holding{Resource: resource, Resources: []eks.Resource{resource}}
}

// Split files a change under the identity of each of its sides. When they differ, the resource
// deletes the one object and creates the other.
func Split[T any, K comparable](change Change[T], identity func(*T) K, file func(K, Change[T])) {
	if change.Before != nil && change.After != nil {
		if key := identity(change.Before); change.Before == change.After || key == identity(change.After) {
			file(key, change)
			return
		}
	}
	if change.Before != nil {
		file(identity(change.Before), Change[T]{Resource: Doing(change.Resource, op.Delete), Before: change.Before})
	}
	if change.After != nil {
		file(identity(change.After), Change[T]{Resource: Doing(change.Resource, op.Create), After: change.After})
	}
}

// Doing returns the resource with another action.
func Doing(resource eks.Resource, action op.Action) eks.Resource {
	resource.Action = action
	return resource
}

// ValueOr returns what a pointer points at, or the zero value.
func ValueOr[T any](value *T) T {
	if value == nil {
		return *new(T)
	}
	return *value
}

// Each turns the change of a resource that holds a list of objects into a change for each object.
func Each[T any, K comparable](change Change[[]T], identity func(T) K) []Change[T] {
	var changes []Change[T]
	position := map[K]int{}
	for side, list := range [][]T{ValueOr(change.Before), ValueOr(change.After)} {
		for i := range list {
			key := identity(list[i])
			if _, seen := position[key]; !seen {
				position[key], changes = len(changes), append(changes, Change[T]{Resource: change.Resource})
			}
			if side == 0 {
				changes[position[key]].Before = &list[i]
			} else {
				changes[position[key]].After = &list[i]
			}
		}
	}
	for i, one := range changes {
		switch {
		case one.After == nil && !one.Action.Removes():
			changes[i].Action = op.Delete
		case one.Before == nil && !one.Action.Adds():
			changes[i].Action = op.Create
		}
	}
	return changes
}
