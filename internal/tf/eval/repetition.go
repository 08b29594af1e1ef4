package eval

import (
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"github.com/eksgate/eksgate/internal/tf/addr"
	"github.com/eksgate/eksgate/internal/tf/config"
)

// unknownKey stands for the keys of a block whose count or for_each cannot be worked out.
const unknownKey = "[?]"

// keys returns the instance keys that a block's count or for_each asks for.
func (e *Evaluator) keys(spot config.Spot) []string {
	b := e.tree.Block(spot)
	if b == nil {
		return []string{unknownKey}
	}
	var keys []string
	switch {
	case b.Arguments["count"] != nil:
		count, err := strconv.Atoi(textOf(e.metaArgument(spot, "count")))
		if err != nil || count > 10_000 {
			return []string{unknownKey}
		}
		for i := range count {
			keys = append(keys, "["+strconv.Itoa(i)+"]")
		}
	case b.Arguments["for_each"] != nil:
		collection := e.metaArgument(spot, "for_each")
		if !collection.IsKnown() || collection.IsNull() || !collection.CanIterateElements() {
			return []string{unknownKey}
		}
		for it := collection.ElementIterator(); it.Next(); {
			key, value := it.Element()
			if key.Type() == cty.Number { // a set in the plan arrives as a list
				key = value
			}
			if !key.IsKnown() {
				return []string{unknownKey}
			}
			keys = append(keys, config.KeyOf(key))
		}
	default:
		keys = []string{""}
	}
	return keys
}

func (e *Evaluator) metaArgument(spot config.Spot, name string) cty.Value {
	return e.evaluate(config.Spot{Module: spot.Module, Block: spot.Block, Path: []string{name}})
}

// collect shapes a block's instances as Terraform does: a list for count, a map for for_each.
func (e *Evaluator) collect(spot config.Spot, instances map[string]cty.Value) cty.Value {
	if single, ok := instances[""]; ok {
		return single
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
func (e *Evaluator) repetition(spot config.Spot, name string) cty.Value {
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
