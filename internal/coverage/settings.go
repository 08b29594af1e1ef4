package coverage

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// settings holds the values of a resource by their dotted paths. The blocks of a list are pooled, since a set has no
// order. Nothing descends into a map, whose keys are the user's text.
type settings map[string][]string

// gather leaves out what is empty, harmless or read.
func (found settings) gather(resourceType string, block val.Value, prefix string, read *reading.Attention) {
	for _, name := range block.Keys() {
		value, path := block.Get(name), prefix+name
		switch {
		case read.Part(name).IsWhole() || isHarmless(resourceType, path):
		case isBlockList(value):
			for _, item := range value.Items() {
				found.gather(resourceType, item, path+".", read.Part(name))
			}
		case !value.Known():
			found[path] = append(found[path], val.Hole)
		case !isEmpty(value.Data):
			found[path] = append(found[path], fmt.Sprint(value.Data))
		}
	}
}

func isBlockList(value val.Value) bool {
	items, _ := value.Data.([]any)
	if len(items) == 0 {
		return false
	}
	_, isBlock := items[0].(map[string]any)
	return isBlock
}

func isEmpty(data any) bool {
	return slices.Contains([]string{"<nil>", "", "false", "0", "[]", "map[]"}, fmt.Sprint(data))
}

func (found settings) sorted(path string) []string { return slices.Sorted(slices.Values(found[path])) }

// unknownAt returns the path, or the block around it, that is not known until the apply.
func (found settings) unknownAt(path string) (string, bool) {
	for {
		if slices.Contains(found[path], val.Hole) {
			return path, true
		}
		dot := strings.LastIndexByte(path, '.')
		if dot < 0 {
			return "", false
		}
		path = path[:dot]
	}
}
