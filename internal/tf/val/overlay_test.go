package val

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"testing"
)

// A plan lists a set's blocks in its own order, with some of their values unknown.
func TestOverlayRestoresAShuffledSet(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var whole, planned []Value
		for i := range 1 + random.IntN(6) {
			name, value := Value{Data: "name-" + strconv.Itoa(i)}, Value{Data: strconv.Itoa(random.IntN(3))}
			whole = append(whole, Object(map[string]Value{"name": name, "value": value}))
			if i == 0 || random.IntN(2) == 0 {
				value = Value{Unknown: true}
			}
			planned = append(planned, Object(map[string]Value{"name": name, "value": value}))
		}
		written := slices.Clone(whole)
		random.Shuffle(len(written), reflect.Swapper(written))
		if got := Overlay(List(planned), List(written)); got.Certainty() != Derived ||
			!reflect.DeepEqual(got.Data, List(whole).Data) {
			t.Fatalf("got %+v, want %v", got, List(whole).Data)
		}
	}
}

func TestWhatThePlanKnowsWins(t *testing.T) {
	planned := Object(map[string]Value{"size": {Data: "3"}, "name": {Unknown: true, Sensitive: true}})
	got := Overlay(planned, Object(map[string]Value{"size": {Data: "1"}, "name": {Data: "x", Assumes: "a guess"}}))
	if got.Get("size").Text() != "3" || got.Get("name").Text() != "x" || !got.Get("name").Secret() ||
		got.Certainty() != Candidate {
		t.Errorf("%+v", got)
	}
}
