package model

import (
	"cmp"
	"slices"

	"github.com/eksgate/eksgate/internal/inventory"
	"github.com/eksgate/eksgate/internal/planparse"
)

// history is one object as all the resources that hold it leave it.
type history[T any] struct {
	changes []inventory.Change[T]
}

// split files a change under the identity of each of its sides. When they differ, the resource
// deletes the one object and creates the other.
func split[T any, K comparable](change inventory.Change[T], identity func(*T) K, file func(K, inventory.Change[T])) {
	if change.Before != nil && change.After != nil {
		if key := identity(change.Before); change.Before == change.After || key == identity(change.After) {
			file(key, change)
			return
		}
	}
	if change.Before != nil {
		file(identity(change.Before), inventory.Change[T]{Resource: doing(change.Resource, planparse.Delete), Before: change.Before})
	}
	if change.After != nil {
		file(identity(change.After), inventory.Change[T]{Resource: doing(change.Resource, planparse.Create), After: change.After})
	}
}

func doing(resource inventory.Resource, action planparse.Action) inventory.Resource {
	resource.Action = action
	return resource
}

type histories[K comparable, T any] map[K]*history[T]

func (all histories[K, T]) file(key K, change inventory.Change[T]) {
	if all[key] == nil {
		all[key] = &history[T]{}
	}
	all[key].changes = append(all[key].changes, change)
}

func historiesOf[K comparable, T any](changes []inventory.Change[T], identity func(*T) K) histories[K, T] {
	all := histories[K, T]{}
	for _, change := range changes {
		split(change, identity, all.file)
	}
	return all
}

func (h *history[T]) find(test func(inventory.Change[T]) bool) *inventory.Change[T] {
	if h != nil {
		if i := slices.IndexFunc(h.changes, test); i >= 0 {
			return &h.changes[i]
		}
	}
	return nil
}

func (h *history[T]) removal() *inventory.Change[T] {
	return h.find(func(c inventory.Change[T]) bool { return c.Action.Removes() })
}

func (h *history[T]) addition() *inventory.Change[T] {
	return h.find(func(c inventory.Change[T]) bool { return c.Action.Adds() })
}

func (h *history[T]) before() *T {
	if found := h.find(func(c inventory.Change[T]) bool { return c.Before != nil }); found != nil {
		return found.Before
	}
	return nil
}

// after is nil once any resource destroys the object, even if another still believes that it holds it.
func (h *history[T]) after() *T {
	if added := h.addition(); added != nil {
		return added.After
	}
	if h.removal() != nil {
		return nil
	}
	if updated := h.find(func(c inventory.Change[T]) bool { return c.Action == planparse.Update }); updated != nil {
		return updated.After
	}
	return h.before()
}

// renewed reports whether the object after the apply is a new one.
func (h *history[T]) renewed() bool {
	return h.addition() != nil && (h.removal() != nil || h.before() == nil)
}

// undone reports whether the object is made first, and the old one's removal then takes it away.
// That happens where making it twice is no error, as with a policy attachment.
func (h *history[T]) undone() bool {
	return h.find(func(c inventory.Change[T]) bool { return c.Action == planparse.Replace && c.CreateFirst }) != nil
}

var weight = []planparse.Action{planparse.None, planparse.Forget, planparse.Update, planparse.Delete, planparse.Create, planparse.Replace}

func (h *history[T]) holding() Holding {
	holding := Holding{Resource: inventory.Resource{Action: planparse.None, Origin: inventory.FromPlan}}
	if h == nil || len(h.changes) == 0 {
		return holding
	}
	holding.Resource = slices.MaxFunc(h.changes, func(a, b inventory.Change[T]) int {
		return cmp.Or(slices.Index(weight, a.Action)-slices.Index(weight, b.Action), min(1, len(a.Address))-min(1, len(b.Address)))
	}).Resource
	for _, change := range h.changes {
		holding.Resources = append(holding.Resources, change.Resource)
	}
	if holding.Action == planparse.Create && (h.removal() != nil || holding.Vanished) {
		holding.Action = planparse.Replace
	}
	return holding
}

func valueOr[T any](value *T) T {
	if value == nil {
		return *new(T)
	}
	return *value
}
