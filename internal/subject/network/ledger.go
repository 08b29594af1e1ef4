package network

import (
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/tf/op"
)

// Listing is what one resource puts on a list that several can write, such as a group's inbound rules or a table's
// routes.
type Listing[T comparable] struct {
	// Owner names the list. It is empty when that is not known.
	Owner string
	Items []T
	// Whole is true for the list's own resource, which shows all that is on it, whoever put it there.
	Whole bool
	// Partial is true when some items are not known, and Written when the list's own resource spells items out.
	Partial, Written bool
}

// moment is a point of the apply.
type moment int

const (
	before moment = iota
	// during is when every replaced resource is destroyed, and none made again.
	during
	after
)

// atMoment picks what counts at a moment. During the apply, that is what will be.
func atMoment[T any](when moment, was, is T) T {
	if when == before {
		return was
	}
	return is
}

// entry is one item of a list, with the changes that bear on it.
type entry[T comparable] struct {
	item T
	// holders had it before the apply, revokers take it off the list, and adders put it there.
	holders, revokers, adders []claim
	// isUnlisted is true when the list's exclusive resource leaves it out.
	isUnlisted bool
}

type claim struct {
	eks.Resource
	whole bool
}

func (e *entry[T]) isThere(when moment) bool {
	isKept := len(e.holders) > 0 && len(e.revokers) == 0
	switch when {
	case before:
		return len(e.holders) > 0
	case during:
		return isKept || slices.ContainsFunc(e.adders, func(c claim) bool {
			return c.Action != op.Replace || c.CreateFirst || c.whole
		})
	}
	return isKept || len(e.adders) > 0
}

func (e *entry[T]) isChanged() bool { return e.isThere(before) != e.isThere(after) }

// ledger holds lists as all their writers leave them. A list's own resource still shows, after the apply, what a
// standalone resource deletes, so only its differences count.
type ledger[T comparable] struct {
	lists map[string]*list[T]
}

type list[T comparable] struct {
	entries []*entry[T]
	byItem  map[T]*entry[T]
	// inSight is true when something shows the whole list. partial is true when it may hold more after the apply.
	inSight, partial bool
	// mayGrow is true when the apply adds items that are not known.
	mayGrow bool
	// resource is the list's own, and inline the same if that spells items out.
	resource eks.Resource
	inline   *eks.Resource
	// exclusive is a resource that names the only items which may be on it.
	exclusive *eks.Resource
}

func newLedger[T comparable](changes []fact.Change[Listing[T]]) *ledger[T] {
	l := &ledger[T]{lists: map[string]*list[T]{}}
	for _, change := range changes {
		l.record(change)
	}
	return l
}

func (l *ledger[T]) list(owner string) *list[T] {
	if l.lists[owner] == nil {
		l.lists[owner] = &list[T]{byItem: map[T]*entry[T]{}}
	}
	return l.lists[owner]
}

func (l *list[T]) entry(item T) *entry[T] {
	if l.byItem[item] == nil {
		l.byItem[item] = &entry[T]{item: item}
		l.entries = append(l.entries, l.byItem[item])
	}
	return l.byItem[item]
}

func (l *ledger[T]) record(change fact.Change[Listing[T]]) {
	was, is := fact.ValueOr(change.Before), fact.ValueOr(change.After)
	by := claim{change.Resource, was.Whole || is.Whole}
	isInPlace := change.Before != nil && change.After != nil && change.Action != op.Replace && was.Owner == is.Owner
	kept := map[T]bool{}
	if change.After != nil {
		own, had := l.list(is.Owner), map[T]bool{}
		for _, item := range was.Items {
			had[item] = isInPlace
		}
		for _, item := range distinct(is.Items) {
			kept[item] = had[item]
			if !kept[item] {
				own.entry(item).adders = append(own.entry(item).adders, by)
			}
		}
		if is.Whole && change.Address != "" {
			own.resource = change.Resource
		}
		own.inSight, own.partial = own.inSight || is.Whole, own.partial || is.Partial
		own.mayGrow = own.mayGrow || is.Partial && !was.Partial
		if is.Written {
			own.inline = &change.Resource
		}
	}
	if change.Before != nil {
		own := l.list(was.Owner)
		own.inSight = own.inSight || was.Whole
		for _, item := range distinct(was.Items) {
			e := own.entry(item)
			e.holders = append(e.holders, by)
			if !kept[item] {
				e.revokers = append(e.revokers, by)
			}
		}
	}
}

func distinct[T comparable](items []T) []T {
	seen := make(map[T]bool, len(items))
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool {
		isRepeat := seen[item]
		seen[item] = true
		return isRepeat
	})
}

// at returns the entries of a list at a moment, and whether those are all.
func (l *ledger[T]) at(owner string, when moment) (entries []*entry[T], complete bool) {
	own := l.lists[owner]
	if own == nil {
		return nil, false
	}
	for _, e := range own.entries {
		if e.isThere(when) {
			entries = append(entries, e)
		}
	}
	return entries, own.inSight && (when == before || !own.partial)
}

// mayGrow reports whether the apply adds items that are not known to a list.
func (l *ledger[T]) mayGrow(owner string) bool { return fact.ValueOr(l.lists[owner]).mayGrow }

// changer returns the resource that adds an entry, or else takes it away, if any does.
func (e *entry[T]) changer() *eks.Resource {
	if len(e.adders) > 0 {
		return &e.adders[0].Resource
	}
	return e.revoker()
}

// revoker returns the resource that takes an entry away, if any does: a standalone one before the list's own.
func (e *entry[T]) revoker() *eks.Resource {
	if len(e.revokers) == 0 {
		return nil
	}
	return &e.revokers[max(0, slices.IndexFunc(e.revokers, func(c claim) bool { return !c.whole }))].Resource
}
