package place

import (
	"testing"

	"github.com/eksgate/eksgate/internal/fix"
)

func TestASharedBlockIsEditedOnlyIfEveryInstanceWantsTheSame(t *testing.T) {
	edit := func(address, path, value string) fix.Edit {
		return fix.Edit{Op: fix.Set, Address: address, Path: path, Value: value}
	}
	for name, other := range map[string]fix.Edit{
		"the same":         edit("a.b[1]", "name", "x"),
		"another path":     edit("a.b[1]", "role", "x"),
		"another value":    edit("a.b[1]", "name", "y"),
		"another instance": edit("a.b[2]", "name", "x"),
	} {
		source := &Source{Wanted: []fix.Edit{other}}
		if got := source.allWant(edit("a.b[0]", "name", "x"), []string{"a.b[0]", "a.b[1]"}); got != (name == "the same") {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
