package fact

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/tf/op"
)

// changed describes a resource and its object, which is absent on a side that is "".
func changed(address string, action op.Action, before, after string) Change[string] {
	side := func(text string) *string {
		if text == "" {
			return nil
		}
		return &text
	}
	resource := eks.Resource{Address: address, Action: action, Origin: eks.FromPlan}
	return Change[string]{Resource: resource, Before: side(before), After: side(after)}
}

func sides(before, after *string) string {
	return cmp.Or(ValueOr(before), "-") + ">" + cmp.Or(ValueOr(after), "-")
}

func told(c Change[string]) string { return fmt.Sprint(c.Action, " ", sides(c.Before, c.After)) }

func TestAHistoryIsWhatItsResourcesDoBetweenThem(t *testing.T) {
	kept, seen := changed("kept", op.None, "a", "a"), changed("", op.None, "a", "a")
	made, gone := changed("made", op.Create, "", "b"), changed("gone", op.Delete, "a", "")
	drifted, first := made, changed("first", op.Replace, "a", "b")
	drifted.Vanished, first.CreateFirst = true, true
	type changes = []Change[string]
	for want, all := range map[string]changes{
		"none kept a>a":                            {seen, kept},
		"forget left a>a":                          {kept, changed("left", op.Forget, "a", "a")},
		"update set a>b changed":                   {kept, changed("set", op.Update, "a", "b")},
		"delete gone a>- changed":                  {kept, gone},
		"create made ->b renewed":                  {made},
		"create made a>b":                          {kept, made},
		"replace made ->b renewed":                 {drifted},
		"replace made a>b changed renewed":         {gone, made},
		"replace both a>b changed renewed":         {kept, changed("both", op.Replace, "a", "b")},
		"replace first a>b changed renewed undone": {first},
	} {
		for range 2 { // in either order
			slices.Reverse(all)
			h := &History[string]{Changes: all}
			holding := h.Holding()
			got := fmt.Sprint(holding.Action, " ", holding.Address, " ", sides(h.On(false), h.On(true)))
			for i, holds := range []bool{h.IsChanged(), h.Renewed(), h.Undone()} {
				if holds {
					got += []string{" changed", " renewed", " undone"}[i]
				}
			}
			isThere := eks.Presence{Before: !strings.Contains(want, "->"), After: !strings.Contains(want, ">-")}
			if got != want || len(holding.Resources) != len(all) || h.Presence() != isThere {
				t.Errorf("got %q, %+v and %d resources, want %q", got, h.Presence(), len(holding.Resources), want)
			}
		}
	}
}

func TestAnObjectThatNothingMentionsIsNowhere(t *testing.T) {
	for _, h := range []*History[string]{nil, {}} {
		if h.Presence() != (eks.Presence{}) || h.Renewed() || h.Holding().Action != op.None {
			t.Errorf("got %+v", h.Holding())
		}
	}
}

func TestTheAccountIsFresherThanAPlan(t *testing.T) {
	planned, live := changed("kept", op.None, "a", "a"), changed("", op.None, "b", "b")
	live.Origin = eks.FromLive
	h := &History[string]{Changes: []Change[string]{planned, live}}
	for passing, want := range map[string]string{"ab": "b", "a": "a"} {
		got := h.Freshest(func(c Change[string]) bool { return strings.Contains(passing, *c.Before) })
		if *got.Before != want {
			t.Errorf("of %s: got %s", passing, *got.Before)
		}
	}
}

func TestAChangeOfIdentityIsADeleteAndACreate(t *testing.T) {
	identity := func(text *string) string { return strings.ToLower(*text) }
	for want, change := range map[string]Change[string]{
		"update a>A":             changed("r", op.Update, "a", "A"),
		"create ->a, delete b>-": changed("r", op.Update, "b", "a"),
		"delete a>-":             changed("r", op.Update, "a", ""),
		"create ->a":             changed("r", op.Replace, "", "a"),
		"":                       changed("r", op.Update, "", ""),
	} {
		var got []string
		for _, h := range Sorted([]Change[string]{change}, identity) {
			got = append(got, told(h.Changes[0]))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestEachItemOfAListHasItsOwnChange(t *testing.T) {
	before, after := []string{"a", "b", "b"}, []string{"B", "c"}
	for action, want := range map[op.Action]string{
		op.Update:  "delete a>-, update b>B, create ->c",
		op.Replace: "replace a>-, replace b>B, replace ->c",
	} {
		list := Change[[]string]{Resource: eks.Resource{Action: action}, Before: &before, After: &after}
		var got []string
		for _, change := range Each(list, strings.ToLower) {
			got = append(got, told(change))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s: got %q", action, got)
		}
	}
}

func TestOnlyAManagedResourceIsNoLookup(t *testing.T) {
	managed := eks.Resource{Address: "module.data.aws_iam_role.a", Mode: eks.ManagedResource}
	if IsLookup(managed) || !IsLookup(managed.Unaddressed()) || !IsLookup(eks.Resource{Mode: eks.DataSource}) {
		t.Error("a lookup is not told by its mode")
	}
}
