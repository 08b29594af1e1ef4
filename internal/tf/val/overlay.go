package val

import (
	"fmt"
	"slices"
)

// Overlay fills the unknown parts of a planned value in from a derived one. What the plan knows always wins.
func Overlay(planned, derived Value) Value {
	if planned.Known() || derived.Data == nil {
		return planned
	}
	filled := derived
	switch planned.Data.(type) {
	case map[string]any:
		members := map[string]Value{}
		for _, key := range planned.Keys() {
			members[key] = Overlay(planned.Get(key), derived.Get(key))
		}
		filled = Object(members)
	case []any:
		filled = List(overlayItems(planned.Items(), derived.Items()))
	}
	if planned.Sensitive == true {
		filled.Sensitive = true
	}
	filled.Derived, filled.Assumes = true, derived.Assumes
	return filled
}

// overlayItems pairs items by what is known of them, since a plan lists a set in an order of its own.
func overlayItems(planned, derived []Value) []Value {
	taken := make([]bool, len(derived))
	pair := func(i int, fit func(planned, derived Value) bool) (Value, bool) {
		for offset := range derived {
			if j := (i + offset) % len(derived); !taken[j] && fit(planned[i], derived[j]) {
				taken[j] = true
				return derived[j], true
			}
		}
		return Value{}, false
	}
	for i, item := range planned {
		if item.Known() {
			pair(i, func(planned, derived Value) bool { return derived.Known() && agree(planned, derived) })
		}
	}
	for i, item := range planned {
		if item.Known() {
			continue
		}
		if match, ok := pair(i, agree); ok {
			planned[i] = Overlay(item, match)
		}
	}
	return planned
}

// agree reports whether two values can be the same. A provider fills in defaults, so what is not written is no
// difference.
func agree(planned, derived Value) bool {
	if planned.Unknown == true || derived.Unknown == true || derived.Data == nil {
		return true
	}
	switch derived.Data.(type) {
	case map[string]any:
		return !slices.ContainsFunc(derived.Keys(), func(key string) bool {
			return !agree(planned.Get(key), derived.Get(key))
		})
	case []any:
		items := planned.Items()
		return !slices.ContainsFunc(derived.Items(), func(item Value) bool {
			return !slices.ContainsFunc(items, func(other Value) bool { return agree(other, item) })
		})
	}
	return fmt.Sprint(planned.Data) == fmt.Sprint(derived.Data)
}
