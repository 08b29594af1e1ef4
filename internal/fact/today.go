package fact

import (
	"iter"
	"reflect"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/tf/op"
)

// Today yields a pointer to each object of any type as it is before the apply, in no fixed order.
func (run Run) Today() iter.Seq2[*eks.Resource, any] {
	return func(yield func(*eks.Resource, any) bool) {
		for _, inv := range run {
			for _, facts := range inv.facts {
				if !facts.today(yield) {
					return
				}
			}
		}
	}
}

// standing is a change to an object of any type.
type standing interface {
	// before returns nil for an object that is yet to be made.
	before() (from *eks.Resource, object any)
	undo()
}

func (c *Change[T]) before() (from *eks.Resource, object any) {
	if c.Before == nil {
		return &c.Resource, nil
	}
	return &c.Resource, c.Before
}

func (c *Change[T]) undo() { c.Action, c.After = op.None, c.Before }

func (l list[T]) today(yield func(*eks.Resource, any) bool) bool {
	for i := range l {
		change, isChange := any(&l[i]).(standing)
		if !isChange {
			break
		}
		if from, object := change.before(); object != nil && !yield(from, object) {
			return false
		}
	}
	return true
}

// Undone returns a plan's objects as they stay if it is never applied. Its other facts are left out, since they may
// stem from its changes.
func (inv *Inventory) Undone() *Inventory {
	undone := &Inventory{
		Origin: inv.Origin, Folder: inv.Folder,
		Plan:  eks.Plan{Path: inv.Plan.Path, Complete: true, ReportsErrors: true},
		facts: map[reflect.Type]anyList{},
	}
	for factType, facts := range inv.facts {
		undone.facts[factType] = facts.undone()
	}
	return undone
}

func (l list[T]) undone() anyList {
	var kept list[T]
	for _, found := range l {
		if change, isChange := any(&found).(standing); isChange {
			if _, object := change.before(); object != nil {
				change.undo()
				kept = append(kept, found)
			}
		}
	}
	return kept
}
