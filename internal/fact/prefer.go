package fact

import "slices"

// Prefer keeps the items that pass, if there are any.
func Prefer[T any](items []T, pass func(T) bool) []T {
	if len(items) < 2 || !slices.ContainsFunc(items, pass) {
		return items
	}
	return Only(items, pass)
}

// Only returns a new list of the items that pass.
func Only[T any](items []T, pass func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !pass(item) })
}
