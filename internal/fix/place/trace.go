package place

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/eksgate/eksgate/internal/tf/addr"
	"github.com/eksgate/eksgate/internal/tf/code"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// input is a path in the user's own call of a downloaded module, whether or not it is written.
type input []string

// read is a reference, and the path within its value that may be of interest.
type read struct {
	reference string
	rest      []string
}

// tracing finds the inputs that go into an argument of a downloaded module. It takes every expression to hand its
// parts on, so it finds more of them than decide the argument.
type tracing struct {
	*Source
	call code.Spot
	// given is what that call passes.
	given  val.Value
	inputs []input
	// isPartial is true when the way leads through something that only the module's source shows.
	isPartial bool
	budget    int
}

// trace lists the most specific inputs first: the key of one instance comes before the default for all.
func (s *Source) trace(spot, call code.Spot) *tracing {
	t := &tracing{Source: s, call: call, given: s.givenTo(call), budget: 1000}
	t.from(spot)
	slices.SortFunc(t.inputs, slices.Compare)
	t.inputs = slices.CompactFunc(t.inputs, slices.Equal)
	slices.SortStableFunc(t.inputs, func(a, b input) int { return len(b) - len(a) })
	return t
}

func (s *Source) givenTo(call code.Spot) val.Value {
	if s.Declares(call) {
		return s.evaluate(call.At())
	}
	return s.wiring.within(inside(call)).given
}

func inside(call code.Spot) []addr.Call {
	return append(slices.Clip(call.Module), addr.Call{Name: addr.ParseReference(call.Block).Name, Key: call.Key})
}

func (t *tracing) from(spot code.Spot) {
	if t.budget--; t.budget < 0 {
		t.isPartial = true
		return
	}
	isOutermost := len(spot.Module) == len(t.call.Module)+1
	for _, r := range t.readsAt(spot) {
		ref := addr.ParseReference(r.reference)
		path := slices.Concat(ref.Path, r.rest)
		switch {
		case ref.Block == "each.value":
			t.from(spot.At(append([]string{"for_each", addr.Unkey(spot.Key)}, path...)...))
		case ref.Kind == addr.Variable && isOutermost:
			t.add(append(input{ref.Name}, path...))
		case ref.Kind == addr.Variable:
			t.from(spot.Call().At(append([]string{ref.Name}, path...)...))
		case ref.Kind != addr.Local:
		case t.Module(spot.Module) != nil:
			t.from(code.Spot{Module: spot.Module, Block: ref.Block, Path: append([]string{"value"}, path...)})
		case spot.Path[0] == "for_each":
			t.addItems(r.rest)
		default:
			t.isPartial = true
		}
	}
}

// add leaves out a path that leads through something that is written, and is no object.
func (t *tracing) add(path input) {
	for end := 1; end < len(path); end++ {
		outer := t.given.Get(path[:end]...)
		if _, isObject := outer.Data.(map[string]any); outer.Data != nil && !isObject {
			return
		}
	}
	t.inputs = append(t.inputs, path)
}

// addItems takes a for_each over a local that is out of sight to go over any input that has the instance's key.
func (t *tracing) addItems(path []string) {
	for _, name := range t.given.Keys() {
		if len(t.given.Get(name, path[0]).Keys()) > 0 {
			t.add(append(input{name}, path...))
		}
	}
}

func (t *tracing) readsAt(spot code.Spot) []read {
	block := t.Block(spot)
	if block == nil {
		reads, isShown := t.wiring.readsAt(spot)
		t.isPartial = t.isPartial || !isShown && !isModuleCall(spot) // it may be in a dynamic block
		return reads
	}
	if site := block.Find(spot.Path); site.Expr != nil {
		return readsOf(site.Expr, site.Rest, site.Dynamic)
	}
	return nil
}

func isModuleCall(spot code.Spot) bool { return addr.ParseReference(spot.Block).Kind == addr.Module }

// readsOf sees through the iterators of dynamic blocks.
func readsOf(expr hcl.Expression, rest []string, dynamic []*code.Block) (reads []read) {
	for _, traversal := range expr.Variables() {
		reference := code.Spell(traversal)
		i := slices.IndexFunc(dynamic, func(b *code.Block) bool { return b.Iterator == traversal.RootName() })
		if i < 0 {
			reads = append(reads, read{reference, rest})
			continue
		}
		within := slices.Concat(addr.ParseReference(reference).Path, rest)
		reads = append(reads, readsOf(dynamic[i].ForEach, within, dynamic[:i])...)
	}
	return reads
}
