package eval

import (
	"encoding/json"
	"strconv"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/eksgate/eksgate/internal/tf/val"
)

var null = cty.NullVal(cty.DynamicPseudoType)

// object is a scope under construction. Its members are values or further objects.
type object map[string]any

// set binds a path. Two references to one block may each know a part of it, so the parts are merged.
func (o object) set(value cty.Value, path ...string) {
	switch old := o[path[0]].(type) {
	case cty.Value:
		if len(path) == 1 {
			o[path[0]] = merged(old, value)
		}
	case object:
		if len(path) > 1 {
			old.set(value, path[1:]...)
		}
	default:
		if len(path) == 1 {
			o[path[0]] = value
			return
		}
		inner := object{}
		inner.set(value, path[1:]...)
		o[path[0]] = inner
	}
}

func (o object) values() map[string]cty.Value {
	values := make(map[string]cty.Value, len(o))
	for name, member := range o {
		switch member := member.(type) {
		case cty.Value:
			values[name] = member
		case object:
			values[name] = cty.ObjectVal(member.values())
		}
	}
	return values
}

func merged(a, b cty.Value) cty.Value {
	switch {
	case !a.IsKnown():
		return b
	case !b.IsKnown() || a.IsNull() || b.IsNull():
		return a
	case a.Type().IsObjectType() && b.Type().IsObjectType() && a.LengthInt() > 0:
		members := a.AsValueMap()
		for name, value := range b.AsValueMap() {
			if old, ok := members[name]; ok {
				value = merged(old, value)
			}
			members[name] = value
		}
		return cty.ObjectVal(members)
	case a.Type().IsTupleType() && b.Type().IsTupleType() && a.LengthInt() == b.LengthInt():
		items := a.AsValueSlice()
		for i, item := range b.AsValueSlice() {
			items[i] = merged(items[i], item)
		}
		return cty.TupleVal(items)
	}
	return b
}

// member descends one step, by the rules of val.Value.Get.
func member(value cty.Value, step string) cty.Value {
	switch kind := value.Type(); {
	case !value.IsKnown():
		return cty.DynamicVal
	case value.IsNull() || !value.CanIterateElements():
	case kind.IsObjectType() || kind.IsMapType():
		if inner, ok := value.AsValueMap()[step]; ok {
			return inner
		}
	default:
		items := value.AsValueSlice()
		i, err := strconv.Atoi(step)
		if err != nil && len(items) > 0 {
			return member(items[0], step)
		}
		if i >= 0 && i < len(items) {
			return items[i]
		}
	}
	return null
}

func textOf(value cty.Value) string {
	text, err := convert.Convert(value, cty.String)
	if err != nil || !text.IsKnown() || text.IsNull() {
		return ""
	}
	return text.AsString()
}

func toCty(value val.Value) cty.Value {
	if value.Unknown == true {
		return cty.DynamicVal
	}
	switch data := value.Data.(type) {
	case string:
		return cty.StringVal(data)
	case bool:
		return cty.BoolVal(data)
	case json.Number:
		if number, err := cty.ParseNumberVal(data.String()); err == nil {
			return number
		}
		return cty.DynamicVal
	case []any:
		items := make([]cty.Value, len(data))
		for i, item := range value.Items() {
			items[i] = toCty(item)
		}
		return cty.TupleVal(items)
	case map[string]any:
		members := map[string]cty.Value{}
		for _, key := range value.Keys() {
			members[key] = toCty(value.Get(key))
		}
		return cty.ObjectVal(members)
	}
	return null
}

func fromCty(value cty.Value) val.Value {
	switch kind := value.Type(); {
	case !value.IsKnown():
		return val.Value{Unknown: true}
	case value.IsNull():
		return val.Value{}
	case kind == cty.String:
		return val.Value{Data: value.AsString()}
	case kind == cty.Bool:
		return val.Value{Data: value.True()}
	case kind == cty.Number:
		return val.Value{Data: json.Number(textOf(value))}
	case kind.IsObjectType() || kind.IsMapType():
		data, unknown := map[string]any{}, map[string]any{}
		for name, inner := range value.AsValueMap() {
			converted := fromCty(inner)
			data[name], unknown[name] = converted.Data, converted.Unknown
		}
		return val.Value{Data: data, Unknown: unknown}
	case value.CanIterateElements():
		data, unknown := []any{}, []any{}
		for _, inner := range value.AsValueSlice() {
			converted := fromCty(inner)
			data, unknown = append(data, converted.Data), append(unknown, converted.Unknown)
		}
		return val.Value{Data: data, Unknown: unknown}
	}
	return val.Value{Unknown: true}
}
