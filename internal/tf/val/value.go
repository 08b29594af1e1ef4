// Package val holds the one type for values, whether they come from a plan, from the source or from an account.
package val

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// Value is a JSON value together with the plan's marks for its unknown and sensitive parts.
// A mark mirrors the shape of the data, and may be `true` at any depth.
type Value struct {
	Data, Unknown, Sensitive any
	// Derived is true when the plan leaves the value unknown, and it was worked out.
	Derived bool
	// Assumes is set when the value is only the likeliest of its candidates. It says what would settle that.
	Assumes string
}

// Certainty says how far a value can be relied on.
type Certainty int

// The certainties, from the weakest. Only the last two may carry an error.
const (
	// Unknown is not revealed, or not all of it.
	Unknown Certainty = iota
	// Candidate is picked from several possible values.
	Candidate
	// Derived follows from the source, or from the identity of another object.
	Derived
	// Known is in the plan, or was read from the account.
	Known
)

// Certainty returns that of the value's least certain part.
func (v Value) Certainty() Certainty {
	switch {
	case !v.Known():
		return Unknown
	case v.Assumes != "":
		return Candidate
	case v.Derived:
		return Derived
	}
	return Known
}

// Get descends by attribute name or list position. A name applied to a list goes through its first
// element, because that is how plans hold a single nested block.
func (v Value) Get(path ...string) Value {
	for _, step := range path {
		v.Data = descend(v.Data, step)
		v.Unknown = descendMark(v.Unknown, step)
		v.Sensitive = descendMark(v.Sensitive, step)
	}
	return v
}

func descend(node any, step string) any {
	switch node := node.(type) {
	case map[string]any:
		return node[step]
	case []any:
		isName := step == "" || step[0] > '9' // asking Atoi would cost an error
		if isName && len(node) > 0 {
			return descend(node[0], step)
		}
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(node) {
			return node[i]
		}
	}
	return nil
}

func descendMark(mark any, step string) any {
	if mark == true {
		return true
	}
	return descend(mark, step)
}

// Known reports whether every part of the value is known before the apply.
func (v Value) Known() bool { return !marked(v.Unknown) }

// Secret reports whether any part of the value is sensitive.
func (v Value) Secret() bool { return marked(v.Sensitive) }

// Set reports whether the value is, or will be, something other than null.
func (v Value) Set() bool { return v.Data != nil || !v.Known() }

func marked(mark any) bool {
	switch mark := mark.(type) {
	case bool:
		return mark
	case []any:
		return slices.ContainsFunc(mark, marked)
	case map[string]any:
		for _, inner := range mark {
			if marked(inner) {
				return true
			}
		}
	}
	return false
}

// Text returns the value if it is a string, and otherwise "".
func (v Value) Text() string {
	text, _ := v.Data.(string)
	return text
}

// Int returns the value if it is a whole number, or the text of one: Terraform converts between the two.
func (v Value) Int() (int, bool) {
	n, err := strconv.Atoi(fmt.Sprint(v.Data))
	return n, err == nil
}

// Object puts values together under their names.
func Object(members map[string]Value) Value {
	data, unknown, sensitive, assumes := map[string]any{}, map[string]any{}, map[string]any{}, ""
	for name, member := range members {
		data[name], assumes = member.Data, max(assumes, member.Assumes)
		if member.Unknown != nil {
			unknown[name] = member.Unknown
		}
		if member.Sensitive != nil {
			sensitive[name] = member.Sensitive
		}
	}
	return Value{Data: data, Unknown: unknown, Sensitive: sensitive, Assumes: assumes}
}

// List puts values together in order.
func List(items []Value) Value {
	data, unknown, sensitive := make([]any, len(items)), make([]any, len(items)), make([]any, len(items))
	assumes := ""
	for i, item := range items {
		data[i], unknown[i], sensitive[i], assumes = item.Data, item.Unknown, item.Sensitive, max(assumes, item.Assumes)
	}
	return Value{Data: data, Unknown: unknown, Sensitive: sensitive, Assumes: assumes}
}

// Items returns the elements of a list.
func (v Value) Items() []Value {
	list, _ := v.Data.([]any)
	items := make([]Value, len(list))
	for i := range list {
		items[i] = v.Get(strconv.Itoa(i))
	}
	return items
}

// Keys returns the sorted names in an object, those of unknown attributes included.
func (v Value) Keys() []string {
	data, _ := v.Data.(map[string]any)
	unknown, _ := v.Unknown.(map[string]any)
	keys := slices.AppendSeq(slices.Collect(maps.Keys(data)), maps.Keys(unknown))
	slices.Sort(keys)
	return slices.Compact(keys)
}

// Leaves returns every string within the value.
func (v Value) Leaves() []Value {
	var leaves []Value
	switch v.Data.(type) {
	case string:
		leaves = append(leaves, v)
	case []any:
		for _, item := range v.Items() {
			leaves = append(leaves, item.Leaves()...)
		}
	case map[string]any:
		for _, key := range v.Keys() {
			leaves = append(leaves, v.Get(key).Leaves()...)
		}
	}
	return leaves
}
