package network

import (
	"testing"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/tf/op"
)

func TestAReplacedItemIsGoneForAWhileUnlessItIsMadeFirst(t *testing.T) {
	standalone := &Listing[string]{Owner: "list", Items: []string{"item"}}
	inline := &Listing[string]{Owner: "list", Items: []string{"item"}, Whole: true}
	type change = fact.Change[Listing[string]]
	doing := func(action op.Action, createFirst bool, was, is *Listing[string]) change {
		return change{Resource: eks.Resource{Action: action, CreateFirst: createFirst}, Before: was, After: is}
	}
	deleted := doing(op.Delete, false, standalone, nil)
	for name, c := range map[string]struct {
		changes []change
		want    [3]int
	}{
		"kept":                      {[]change{doing(op.None, false, standalone, standalone)}, [3]int{1, 1, 1}},
		"created":                   {[]change{doing(op.Create, false, nil, standalone)}, [3]int{0, 1, 1}},
		"replaced":                  {[]change{doing(op.Replace, false, standalone, standalone)}, [3]int{1, 0, 1}},
		"replaced create-first":     {[]change{doing(op.Replace, true, standalone, standalone)}, [3]int{1, 1, 1}},
		"replaced with its list":    {[]change{doing(op.Replace, false, inline, inline)}, [3]int{1, 1, 1}},
		"deleted, and still listed": {[]change{deleted, doing(op.None, false, inline, inline)}, [3]int{1, 0, 0}},
	} {
		var got [3]int
		for i, when := range []moment{before, during, after} {
			entries, _ := newLedger(c.changes).at("list", when)
			got[i] = len(entries)
		}
		if got != c.want {
			t.Errorf("%s: before, during and after, there are %v", name, got)
		}
	}
}
