package eval

import (
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"github.com/eksgate/eksgate/internal/tf/addr"
	"github.com/eksgate/eksgate/internal/tf/code"
)

// keys returns the instance keys that a block's count, for_each or enabled asks for, if they can be worked out.
func (e *Evaluator) keys(spot code.Spot) (keys []string, known bool) {
	b := e.tree.Block(spot)
	switch {
	case b == nil:
		return nil, false
	case b.Arguments["count"] != nil:
		count, err := strconv.Atoi(textOf(e.metaArgument(spot, "count")))
		if err != nil || count > 10_000 {
			return nil, false
		}
		for i := range count {
			keys = append(keys, "["+strconv.Itoa(i)+"]")
		}
	case b.Arguments["for_each"] != nil:
		collection, _ := e.metaArgument(spot, "for_each").Unmark()
		if !isCollection(collection) {
			return nil, false
		}
		for key, value := range collection.Elements() {
			if key.Type() == cty.Number { // a set in the plan arrives as a list
				key, _ = value.Unmark()
			}
			if textOf(key) == "" {
				return nil, false
			}
			keys = append(keys, code.KeyOf(key))
		}
	case e.isSwitched(spot):
		switch textOf(e.metaArgument(spot, "lifecycle", "enabled")) {
		case "true":
			keys = []string{""}
		case "false":
		default:
			return nil, false
		}
	default:
		keys = []string{""}
	}
	return keys, e.tree.Budget.Spend(float64(len(keys)))
}

// isSwitched reports whether a block has OpenTofu's enabled argument.
func (e *Evaluator) isSwitched(spot code.Spot) bool {
	b := e.tree.Block(spot)
	if b == nil {
		return false
	}
	enabled := b.Find([]string{"lifecycle", "enabled"})
	return enabled.Expr != nil && len(enabled.Rest) == 0
}

func (e *Evaluator) metaArgument(spot code.Spot, path ...string) cty.Value {
	return e.evaluate(code.Spot{Module: spot.Module, Block: spot.Block, Path: path})
}

// collect shapes a block's instances as Terraform does: a list for count, a map for for_each, and null if disabled.
func (e *Evaluator) collect(spot code.Spot, instances map[string]cty.Value) cty.Value {
	if single, ok := instances[""]; ok {
		return single
	}
	if e.isSwitched(spot) {
		return null
	}
	if b := e.tree.Block(spot); b != nil && b.Arguments["count"] != nil {
		list := make([]cty.Value, len(instances))
		for i := range list {
			instance, ok := instances["["+strconv.Itoa(i)+"]"]
			if !ok {
				return cty.DynamicVal
			}
			list[i] = instance
		}
		return cty.TupleVal(list)
	}
	byName := map[string]cty.Value{}
	for key, instance := range instances {
		byName[addr.Unkey(key)] = instance
	}
	return cty.ObjectVal(byName)
}

// repetition returns count.index, each.key or each.value.
func (e *Evaluator) repetition(spot code.Spot, name string) cty.Value {
	key := addr.Unkey(spot.Key)
	switch {
	case spot.Key == "":
		return cty.DynamicVal
	case name == "index":
		if index, err := cty.ParseNumberVal(key); err == nil {
			return index
		}
		return cty.DynamicVal
	case name == "value":
		collection := e.metaArgument(spot, "for_each")
		if kind := collection.Type(); !kind.IsSetType() && !kind.IsTupleType() && !kind.IsListType() {
			if value := member(collection, key); !value.IsNull() {
				return value
			}
			return cty.DynamicVal
		}
	}
	return cty.StringVal(key)
}
