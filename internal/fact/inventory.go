package fact

import (
	"reflect"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/redact"
	"github.com/eksgate/eksgate/internal/tf/timeline"
)

// Inventory holds the facts of one plan, or of one look at a live account. It is small, and outlives the plan.
type Inventory struct {
	// Origin says whether it is of a plan, a state or the account. Plan describes the first two.
	Origin eks.Origin
	Plan   eks.Plan
	// Folder is where its file lies within the folder or glob that it was found through.
	Folder string
	// Timeline is the order of the plan's apply. It is nil if nothing changes, and can still be asked.
	Timeline *timeline.Timeline
	// Secrets says which of the strings in the facts are sensitive.
	Secrets redact.Marks
	// Assumptions says what was guessed, by the address of the resource. Cautious is then the reading without guesses.
	Assumptions map[string][]string
	Cautious    *Inventory
	// facts holds a list for each type of fact.
	facts map[reflect.Type]anyList
}

type anyList interface {
	addTo(*Inventory)
	mentions() []Mention
	without(addresses map[string]bool) anyList
	today(yield func(*eks.Resource, any) bool) bool
	undone() anyList
}

type list[T any] []T

func (l list[T]) addTo(inv *Inventory) { Add(inv, l...) }

// Add files facts under their type.
func Add[T any](inv *Inventory, facts ...T) {
	if inv.facts == nil {
		inv.facts = map[reflect.Type]anyList{}
	}
	inv.facts[reflect.TypeFor[T]()] = list[T](append(All[T](inv), facts...))
}

// All returns the facts of one type.
func All[T any](inv *Inventory) []T {
	facts, _ := inv.facts[reflect.TypeFor[T]()].(list[T])
	return facts
}

// Objects returns the facts about objects of one type, each as it is before and after the apply.
func Objects[T any](inv *Inventory) []Change[T] { return All[Change[T]](inv) }

// Merge adds the facts of another inventory.
func (inv *Inventory) Merge(other *Inventory) {
	for _, facts := range other.facts {
		facts.addTo(inv)
	}
}

// Unknown is something that could not be found out, with the cluster that it concerns.
type Unknown struct {
	eks.Unknown
	Concerns ClusterRef
}
