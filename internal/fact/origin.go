package fact

import (
	"cmp"
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
)

// This file decides whose word counts, where several origins speak of one object.

// precedence puts a plan first, since only it knows what becomes of an object. The account, read just now, is fresher
// than a state. What EKS is documented to do fills the gaps.
var precedence = []eks.Origin{eks.FromPlan, eks.FromLive, eks.FromState, eks.FromEKS}

// Precedence is negative if the first origin overrules the second.
func Precedence(a, b eks.Origin) int {
	return cmp.Compare(slices.Index(precedence, a), slices.Index(precedence, b))
}

// Freshest is Find for a question about today, on which the account overrules even a plan.
func (h *History[T]) Freshest(test func(Change[T]) bool) *Change[T] {
	return cmp.Or(h.Find(func(c Change[T]) bool { return IsLive(c) && test(c) }), h.Find(test))
}

// IsLive reports whether a change was read from the account.
func IsLive[T any](change Change[T]) bool { return change.Origin == eks.FromLive }

// IsLookup reports whether a fact comes from a data source or a live read, which manage nothing.
func IsLookup(resource eks.Resource) bool { return resource.Mode != eks.ManagedResource }
