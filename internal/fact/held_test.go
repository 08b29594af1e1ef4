package fact

import (
	"fmt"
	"hash/fnv"
	"slices"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/eks"
)

// rootOf makes a root of words such as address=id. An ID in capitals is unique. "data." marks a data source, "+" an
// import, and "old>" a move.
func rootOf(name string, serial uint64, objects string) Root {
	root := Root{&Inventory{Origin: eks.FromState, Plan: eks.Plan{Path: name}}, Held{Serial: serial}}
	for word := range strings.FieldsSeq(objects) {
		address, id, _ := strings.Cut(word, "=")
		digest := fnv.New64()
		digest.Write([]byte(id))
		o := HeldObject{Identity: digest.Sum64(), Unique: id == strings.ToUpper(id), LookedUp: strings.HasPrefix(word, "data.")}
		o.Address, o.Imported = strings.CutPrefix(address, "+")
		if old, now, isMoved := strings.Cut(address, ">"); isMoved {
			o.MovedFrom, o.Address = old, now
		}
		root.Objects = append(root.Objects, o)
		Add(root.Inventory, Change[string]{Resource: eks.Resource{Address: o.Address}, Before: &id, After: &id})
	}
	return root
}

func TestWhatAStateAddsToAPlan(t *testing.T) {
	for name, c := range map[string]struct{ plan, state, want string }{
		"its own state":                {"a=A b=B", "a=A b=B", ""},
		"with objects long gone":       {"a=A b=B", "a=A b=B c=C d=D e=E", ""},
		"with one replaced since":      {"a=A b=B c=C", "a=A b=B c=OLD", ""},
		"before the plan's moves":      {"a>x=A b>y=B", "a=A b=B c=C", ""},
		"with no unique ID":            {"auth=aws-auth data.c=PROD", "auth=aws-auth data.c=PROD", ""},
		"another environment":          {"a=A b=B auth=aws-auth", "a=X b=Y auth=aws-auth", "a b auth"},
		"another cluster's aws-auth":   {"auth=aws-auth data.c=PROD", "auth=aws-auth data.c=TEST", "auth data.c"},
		"a large root with one alike":  {"auth=aws-auth", "auth=aws-auth a=A b=B", "auth a b"},
		"one object held by both":      {"a=A b=B c=C", "a=A x=X y=Y", "x y"},
		"an object that the plan gets": {"+a=A", "a=A x=X", "x"},
		"what the plan only looks up":  {"data.a=A", "a=A", "a"},
	} {
		var got []string
		for _, inv := range Current([]Root{rootOf("plan", 0, c.plan)}, []Root{rootOf("state", 0, c.state)}) {
			for _, change := range Objects[string](inv) {
				got = append(got, change.Address)
			}
		}
		if !slices.Equal(got, strings.Fields(c.want)) {
			t.Errorf("%s: the state adds %q, want %q", name, got, c.want)
		}
	}
}

func TestAStateFindsItsPlanAmongManyAlike(t *testing.T) {
	var plans []Root
	for n := range 3 * maxHolders {
		plans = append(plans, rootOf("plan", 0, fmt.Sprint("auth=aws-auth data.c=CLUSTER-", n)))
	}
	if current := Current(plans, plans[len(plans)-1:]); len(current) > 0 {
		t.Error("the last plan's own state counts")
	}
}

func TestTheLatestStateOfARootCounts(t *testing.T) {
	current := Current(nil, []Root{rootOf("a", 3, "a=A gone=G"), rootOf("b", 4, "a=A"), rootOf("c", 1, "c=C")})
	if got := Run(current).States(); !slices.Equal(got, []string{"b", "c"}) {
		t.Errorf("got %q", got)
	}
}
