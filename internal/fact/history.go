package fact

import (
	"maps"
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/tf/op"
)

// History is one object as all the resources that hold it leave it.
type History[T any] struct {
	Changes []Change[T]
}

// Histories holds objects by their identity.
type Histories[K comparable, T any] map[K]*History[T]

// File adds a change to the history of an object.
func (all Histories[K, T]) File(key K, change Change[T]) {
	if all[key] == nil {
		all[key] = &History[T]{}
	}
	all[key].Changes = append(all[key].Changes, change)
}

// HistoriesOf sorts changes by the object that they are about.
func HistoriesOf[K comparable, T any](changes []Change[T], identity func(*T) K) Histories[K, T] {
	all := Histories[K, T]{}
	for _, change := range changes {
		Split(change, identity, all.File)
	}
	return all
}

// Find returns the first change that passes, or nil. A nil history has none.
func (h *History[T]) Find(test func(Change[T]) bool) *Change[T] {
	if h != nil {
		if i := slices.IndexFunc(h.Changes, test); i >= 0 {
			return &h.Changes[i]
		}
	}
	return nil
}

// Removal returns the change that destroys the object, or nil.
func (h *History[T]) Removal() *Change[T] {
	return h.Find(func(c Change[T]) bool { return c.Action.Removes() })
}

// Addition returns the change that makes the object, or nil.
func (h *History[T]) Addition() *Change[T] {
	return h.Find(func(c Change[T]) bool { return c.Action.Adds() })
}

// IsChanged reports whether some resource updates or destroys the object.
func (h *History[T]) IsChanged() bool {
	return h.Find(func(c Change[T]) bool { return c.Action == op.Update || c.Action.Removes() }) != nil
}

// Before returns the object as it is today, or nil.
func (h *History[T]) Before() *T {
	if found := h.Find(func(c Change[T]) bool { return c.Before != nil }); found != nil {
		return found.Before
	}
	return nil
}

// After is nil once any resource destroys the object, even if another still believes that it holds it.
func (h *History[T]) After() *T {
	if added := h.Addition(); added != nil {
		return added.After
	}
	if h.Removal() != nil {
		return nil
	}
	if updated := h.Find(func(c Change[T]) bool { return c.Action == op.Update }); updated != nil {
		return updated.After
	}
	return h.Before()
}

// Renewed reports whether the object after the apply is a new one.
func (h *History[T]) Renewed() bool {
	hasNoSurvivor := h.Removal() != nil || h.Before() == nil
	return h.Addition() != nil && hasNoSurvivor
}

// Undone reports whether the object is made first, and the old one's removal then takes it away.
// That happens where making it twice is no error, as with a policy attachment.
func (h *History[T]) Undone() bool {
	return h.Find(func(c Change[T]) bool { return c.Action == op.Replace && c.CreateFirst }) != nil
}

var weight = []op.Action{op.None, op.Forget, op.Update, op.Delete, op.Create, op.Replace}

// Holder returns the resource that matters most to the object, with what they all do to it between them.
func (h *History[T]) Holder() eks.Resource {
	if h == nil || len(h.Changes) == 0 {
		return eks.Resource{Action: op.None, Origin: eks.FromPlan}
	}
	holder := &h.Changes[0].Resource
	for i := range h.Changes {
		if other := &h.Changes[i].Resource; mattersMore(other, holder) {
			holder = other
		}
	}
	if holder.Action == op.Create && (holder.Vanished || h.Removal() != nil) {
		return Doing(*holder, op.Replace)
	}
	return *holder
}

func mattersMore(a, b *eks.Resource) bool {
	if a.Action == b.Action {
		return a.Address != "" && b.Address == ""
	}
	return slices.Index(weight, a.Action) > slices.Index(weight, b.Action)
}

// Holding says which resources hold the object, and what they do to it between them.
func (h *History[T]) Holding() eks.Holding {
	holding := eks.Holding{Resource: h.Holder()}
	for _, change := range ValueOr(h).Changes {
		holding.Resources = append(holding.Resources, change.Resource)
	}
	return holding
}

// Sorted is HistoriesOf as a list, in the order of the identities.
func Sorted[T any](changes []Change[T], identity func(*T) string) []*History[T] {
	all := HistoriesOf(changes, identity)
	sorted := make([]*History[T], 0, len(all))
	for _, key := range slices.Sorted(maps.Keys(all)) {
		sorted = append(sorted, all[key])
	}
	return sorted
}

// Presence says on which sides of the apply the object is there.
func (h *History[T]) Presence() eks.Presence {
	return eks.Presence{Before: h.Before() != nil, After: h.After() != nil}
}

// On returns the object as it is before the apply, or after it.
func (h *History[T]) On(isAfter bool) *T {
	if isAfter {
		return h.After()
	}
	return h.Before()
}
