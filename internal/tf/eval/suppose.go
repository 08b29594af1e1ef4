package eval

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/eksgate/eksgate/internal/tf/code"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// Supposition takes a module's call to give another value than it does.
type Supposition struct {
	// Input is a path in a module block.
	Input code.Spot
	// Value is nil for an input that is left out.
	Value any
}

// Supposing sets suppositions on an evaluator that is new, and returns it.
func (e *Evaluator) Supposing(suppositions []Supposition) *Evaluator {
	e.suppositions = suppositions
	return e
}

// supposed applies them to one argument of a call.
func (e *Evaluator) supposed(argument code.Spot, value cty.Value, isGiven bool) (cty.Value, bool) {
	for _, s := range e.suppositions {
		if in := s.Input; in.Block == argument.Block && in.Key == argument.Key && in.Path[0] == argument.Path[0] &&
			slices.Equal(in.Module, argument.Module) {
			value, isGiven = withMember(value, in.Path[1:], s.Value), s.Value != nil || isGiven && len(in.Path) > 1
		}
	}
	return value, isGiven
}

func withMember(object cty.Value, path []string, value any) cty.Value {
	if len(path) == 0 {
		return toCty(val.Value{Data: value})
	}
	object, marks := object.Unmark()
	members := map[string]cty.Value{}
	if !object.IsNull() {
		if kind := object.Type(); !object.IsKnown() || !kind.IsObjectType() && !kind.IsMapType() {
			return cty.DynamicVal
		}
		maps.Copy(members, object.AsValueMap())
	}
	inner, isThere := members[path[0]]
	if !isThere {
		inner = null
	}
	if members[path[0]] = withMember(inner, path[1:], value); value == nil && (len(path) == 1 || !isThere) {
		delete(members, path[0])
	}
	return cty.ObjectVal(members).WithMarks(marks)
}
