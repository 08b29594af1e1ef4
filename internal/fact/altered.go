package fact

import (
	"reflect"
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/tf/op"
)

// Altered returns the resources that make, destroy or change an object of one type, and that pass every test.
// An update that leaves the fact as it was, such as one of tags, is none.
func Altered[T any](inv *Inventory, tests ...func(Change[T]) bool) []eks.Resource {
	var resources []eks.Resource
	for _, change := range Objects[T](inv) {
		isUpdated := change.Action == op.Update && !reflect.DeepEqual(change.Before, change.After)
		fails := func(test func(Change[T]) bool) bool { return !test(change) }
		if (isUpdated || change.Action.Adds() || change.Action.Removes()) && !slices.ContainsFunc(tests, fails) {
			resources = append(resources, change.Resource)
		}
	}
	return resources
}
