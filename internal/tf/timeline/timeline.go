// Package timeline holds the order of one plan's apply: a graph of the operations that make and destroy its objects.
// It follows the graph that Terraform builds for the apply, and outlives the plan.
package timeline

import (
	"slices"
)

// Kind says what an operation does.
type Kind string

// The kinds. A replacement is two operations.
const (
	// Make creates or updates an object, or reads a data source.
	Make Kind = "make"
	// Destroy deletes an object, or the old one of a replacement.
	Destroy Kind = "destroy"
	// DestroyDeposed deletes the old objects that an earlier, failed replacement left at an address.
	DestroyDeposed Kind = "destroy-deposed"
)

// Operation is one thing that the apply does to one address.
type Operation struct {
	Kind    Kind
	Address string
}

// Making is the operation that makes an object. For an object that stays as it is, it is the moment at which a change
// would be made. The timeline has that only for the types whose values were kept from the plan.
func Making(address string) Operation { return Operation{Make, address} }

// Destroying is the operation that destroys the object at an address, or else the deposed ones there.
func Destroying(address string) Operation { return Operation{Destroy, address} }

// Relation says how one operation stands to another in time.
type Relation string

// The relations. Unclear means that the plan does not show, and the source or the binary plan might.
const (
	Before  Relation = "before"
	After   Relation = "after"
	Race    Relation = "race"
	Unclear Relation = "unclear"
)

// Timeline is the order of one apply. It never changes, and is safe for concurrent use.
// That of a plan with no change is nil, and has no operations.
type Timeline struct {
	*graph
	// operations is in the order of the plan's resources.
	operations []Operation
	vertices   map[Operation]vertex
	// undecided holds the destroys of which the plan does not say whether they are create_before_destroy.
	undecided map[vertex]bool
}

// Operations lists all that the apply does.
func (t *Timeline) Operations() []Operation {
	if t == nil {
		return nil
	}
	return slices.Clone(t.operations)
}

// Order says whether a ends before b starts, starts after b has ended, or races it.
// It is unclear for an operation that the plan does not have.
func (t *Timeline) Order(a, b Operation) Relation { return t.order(a, b, surely) }

// LikelyOrder is Order, but it takes a local that cannot be read to refer to what the state says it did.
// That is wrong only if the plan drops such a reference.
func (t *Timeline) LikelyOrder(a, b Operation) Relation { return t.order(a, b, asRecorded) }

func (t *Timeline) order(a, b Operation, r reading) Relation {
	x, hasA := t.vertexOf(a)
	y, hasB := t.vertexOf(b)
	switch {
	case !hasA || !hasB:
		return Unclear
	case t.waits(y, x, r):
		return Before
	case t.waits(x, y, r):
		return After
	case t.mayWait(x, y) || t.mayWait(y, x):
		return Unclear
	}
	return Race
}

// MayWait reports whether one operation waits for another, or would if what the plan leaves open turns out so.
func (t *Timeline) MayWait(waiter, awaited Operation) bool {
	x, hasWaiter := t.vertexOf(waiter)
	y, hasAwaited := t.vertexOf(awaited)
	return hasWaiter && hasAwaited && t.mayWait(x, y)
}

func (t *Timeline) mayWait(waiter, awaited vertex) bool {
	holdsUnder := func(r reading) bool { return t.waits(waiter, unseen, r) || t.waits(waiter, awaited, r) }
	if t.undecided[waiter] && t.undecided[awaited] {
		return holdsUnder(ifEither) // one may be early, and the other late
	}
	return holdsUnder(ifEarly) || holdsUnder(ifLate)
}

func (t *Timeline) vertexOf(operation Operation) (vertex, bool) {
	if t == nil {
		return 0, false
	}
	v, ok := t.vertices[operation]
	if !ok && operation.Kind == Destroy {
		v, ok = t.vertices[Operation{DestroyDeposed, operation.Address}]
	}
	return v, ok
}
