package fact

import "slices"

// Prefer keeps the items that pass, if there are any.
func Prefer[T any](items []T, pass func(T) bool) []T {
	if len(items) < 2 || !slices.ContainsFunc(items, pass) {
		return items
	}
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !pass(item) })
}
