// Package reading is how a subject reads one plan: each resource before and after the apply, what its unknown
// arguments link to, and where in AWS it lives. What a subject finds goes into the plan's inventory. It does no I/O.
package reading

import (
	"reflect"

	"github.com/eksgate/eksgate/internal/tf/val"
)

// Subject says what one subject, such as access, reads from a plan. Any part may be left out.
type Subject struct {
	// Types lists the resource types whose values it reads, each with the fields that a sound plan has.
	Types map[string]Shape
	// TypePrefix, if set, has it read every type that begins so.
	TypePrefix string
	// Predictions gives attributes that are unknown in a plan and bound to take a value, by "TYPE.ATTRIBUTE".
	// A data source's key begins with "data.".
	Predictions map[string]Prediction
	// ReadBacks is keyed like Predictions.
	ReadBacks map[string]ReadBack
	// NamedAtApply lists the types whose objects are known by a name that the apply may make up.
	NamedAtApply []string
	// Read adds the facts of one plan to its inventory.
	Read func(*Reader)
	// Survey does so too, after every Read. What it looks at does not count as judged.
	Survey func(*Reader)
}

// Prediction returns the value that an attribute will have, or null if it cannot tell.
type Prediction func(Side) val.Value

// ReadBack gives the text that a provider stores for an argument of a new object, where that is not the one it planned.
type ReadBack func(planned string) string

// PredictText makes a prediction of a function that gives "" if it cannot tell. The text is as sensitive as the name.
func PredictText(predict func(Side) string) Prediction {
	return func(s Side) val.Value {
		if text := predict(s); text != "" {
			return val.Value{Data: text, Sensitive: s.Raw("name").Secret() || s.Raw("path").Secret()}
		}
		return val.Value{}
	}
}

// Memo holds what is worked out once and shared between subjects.
type Memo struct{ values map[reflect.Type]any }

// Once returns the memo's value of a type, and builds it on the first call.
func Once[T any](m *Memo, build func() T) T {
	if value, ok := m.values[reflect.TypeFor[T]()]; ok {
		return value.(T)
	}
	value := build()
	if m.values == nil {
		m.values = map[reflect.Type]any{}
	}
	m.values[reflect.TypeFor[T]()] = value
	return value
}
