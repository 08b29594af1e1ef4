package place

import (
	"reflect"
	"slices"

	"github.com/eksgate/eksgate/internal/fix"
	"github.com/eksgate/eksgate/internal/tf/code"
	"github.com/eksgate/eksgate/internal/tf/eval"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// This file picks, of the inputs that go into an argument, the one that makes it what an amendment asks.

// probe stands for a value that cannot be evaluated, such as a reference. If it arrives, so will that value.
const probe = "eksgate-probe"

// goal is what an amendment asks of an argument.
type goal struct {
	fix.Amendment
	spot code.Spot
	// value is nil for an argument that is to go.
	value any
}

func goalOf(amendment fix.Amendment) goal {
	g := goal{Amendment: amendment, spot: spotOf(amendment.Where())}
	switch a := amendment.(type) {
	case fix.Append, fix.Drop:
		g.value = []any{probe}
	case fix.Set:
		g.value = a.Value
		if _, isList := a.Value.([]any); isList && len(fix.References(a.Value)) > 0 {
			g.value = []any{probe}
		} else if len(fix.References(a.Value)) > 0 {
			g.value = probe
		}
	}
	return g
}

func (g goal) isMetBy(value val.Value) bool {
	return value.Known() && (value.Data == nil) == (g.value == nil) && slices.Equal(words(value.Data), words(g.value))
}

// lever is an input that reaches a goal.
type lever struct {
	input
	// flag is set where the input switches the argument, and is not handed on to it.
	flag *bool
	// isSure is false where only references tie the two together, or where it changes more.
	isSure bool
}

// experiment evaluates a module's source with other inputs. It holds those that are settled so far.
type experiment struct {
	*Source
	goals    []goal
	supposed []eval.Supposition
}

func (t *experiment) evaluate(spot code.Spot, further ...eval.Supposition) val.Value {
	return eval.New(t.Tree, t.variables).Supposing(slices.Concat(t.supposed, further)).Evaluate(spot)
}

// find tries each input with the goal's own value, and then as a flag. One that changes more than the goals is taken
// last, and is not sure.
func (t *experiment) find(g goal, from *tracing) (lever, bool) {
	var levers []lever
	var paths []input
	for _, path := range from.inputs {
		// A map that lookup reads gives the argument by its name.
		paths = append(paths, path, append(slices.Clip(path), g.spot.Path[len(g.spot.Path)-1]))
	}
	for _, flag := range []*bool{nil, new(true), new(false)} {
		for _, path := range paths {
			levers = append(levers, lever{input: path, flag: flag})
		}
	}
	levers = slices.DeleteFunc(levers, func(l lever) bool {
		if !g.isMetBy(t.evaluate(g.spot, l.pulled(g, from.call))) {
			return true
		}
		// An input that is handed on gives any other text too.
		if _, isText := g.value.(string); isText && l.flag == nil {
			return t.evaluate(g.spot, eval.Supposition{Input: from.call.At(l.input...), Value: probe}).Text() != probe
		}
		// Only a real flag leaves all as it is when it is turned the other way.
		return l.flag != nil &&
			len(t.changed(g.spot, eval.Supposition{Input: from.call.At(l.input...), Value: !*l.flag})) > 0
	})
	if len(levers) == 0 {
		return lever{}, false
	}
	sure := slices.IndexFunc(levers, func(l lever) bool {
		isAside := func(path []string) bool { return !t.isGoal(g.Where().Address, path) }
		return !slices.ContainsFunc(t.changed(g.spot, l.pulled(g, from.call)), isAside)
	})
	found := levers[max(sure, 0)]
	found.isSure, t.supposed = sure >= 0, append(t.supposed, found.pulled(g, from.call))
	return found, true
}

func (l lever) pulled(g goal, call code.Spot) eval.Supposition {
	if l.flag != nil {
		return eval.Supposition{Input: call.At(l.input...), Value: *l.flag}
	}
	return eval.Supposition{Input: call.At(l.input...), Value: g.value}
}

// isGoal reports whether a path of a resource leads to a goal, or lies within one.
func (t *experiment) isGoal(address string, path []string) bool {
	return slices.ContainsFunc(t.goals, func(g goal) bool {
		shared := min(len(path), len(g.spot.Path))
		return g.Where().Address == address && slices.Equal(path[:shared], g.spot.Path[:shared])
	})
}

// changed lists the arguments of a spot's block that come out otherwise.
func (t *experiment) changed(spot code.Spot, one eval.Supposition) [][]string {
	paths := differences(nil, t.evaluate(spot.At()).Data, t.evaluate(spot.At(), one).Data)
	return slices.DeleteFunc(paths, func(path []string) bool { return len(path) > 0 && path[0] == "for_each" })
}

// differences leads through objects and single blocks.
func differences(path []string, was, is any) (paths [][]string) {
	if a, b := sole(was), sole(is); a != nil && b != nil {
		for name := range b {
			paths = append(paths, differences(append(slices.Clip(path), name), a[name], b[name])...)
		}
	} else if !reflect.DeepEqual(was, is) {
		paths = [][]string{path}
	}
	return paths
}

func sole(value any) map[string]any {
	if list, isList := value.([]any); isList && len(list) == 1 {
		value = list[0]
	}
	object, _ := value.(map[string]any)
	return object
}

// infer does without the module's source. It goes by an input that has the planned value, then by one that has the
// argument's name, and then by the only one.
func (t *tracing) infer(g goal) (lever, bool) {
	planned := t.plannedAt(g.Where())
	var likely []input
	for _, path := range t.likely() {
		written := t.given.Get(path...)
		isComparable := written.Known() && planned.Known() && written.Data != nil && planned.Data != nil
		switch {
		case isComparable && slices.Equal(words(written.Data), words(planned.Data)):
			return lever{input: path, isSure: true}, true
		case isComparable || g.value == nil && !written.Set() || written.Data != nil &&
			isFlag(written.Data) != isFlag(g.value):
			t.isPartial = true // something else decides
		default:
			likely = append(likely, path)
		}
	}
	for _, path := range likely {
		if path[len(path)-1] == g.spot.Path[len(g.spot.Path)-1] {
			return lever{input: path, isSure: true}, true
		}
	}
	if len(likely) == 1 && !t.isPartial && g.value != nil {
		return lever{input: likely[0]}, true
	}
	return lever{}, false
}

func isFlag(value any) bool {
	_, isBool := value.(bool)
	return isBool
}

// likely leaves out the keys of maps that the call does not give.
func (t *tracing) likely() []input {
	return slices.DeleteFunc(slices.Clone(t.inputs), func(path input) bool {
		return len(path) > 1 && !t.given.Get(path[:len(path)-1]...).Set()
	})
}
