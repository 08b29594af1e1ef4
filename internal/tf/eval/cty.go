package eval

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/eksgate/eksgate/internal/tf/val"
)

var null = cty.NullVal(cty.DynamicPseudoType)

// mark is something that cty passes on from a value to all that is made of it.
type mark string

const sensitive mark = "sensitive"

// assumption marks a value that is a guess.
type assumption string

// object is a scope under construction. Its members are values or further objects.
type object map[string]any

func (o object) set(value cty.Value, path ...string) {
	if len(path) == 1 {
		o[path[0]] = value
		return
	}
	if o[path[0]] == nil {
		o[path[0]] = object{}
	}
	if inner, ok := o[path[0]].(object); ok {
		inner.set(value, path[1:]...)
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

func isCollection(value cty.Value) bool {
	return value.IsKnown() && !value.IsNull() && value.CanIterateElements()
}

// member descends one step, by the rules of val.Value.Get.
func member(value cty.Value, step string) cty.Value {
	value, marks := value.Unmark()
	if inner, ok := item(value, step); ok || !value.IsKnown() {
		return inner.WithMarks(marks)
	}
	if !isCollection(value) || value.Type().IsObjectType() || value.Type().IsMapType() {
		return null
	}
	items := value.AsValueSlice()
	i, err := strconv.Atoi(step)
	if err != nil && len(items) > 0 {
		return member(items[0], step).WithMarks(marks)
	}
	if i >= 0 && i < len(items) {
		return items[i].WithMarks(marks)
	}
	return null
}

// item looks a key up in an unmarked map or object, without copying the others.
func item(value cty.Value, key string) (cty.Value, bool) {
	switch kind := value.Type(); {
	case !isCollection(value):
	case kind.IsObjectType() && kind.HasAttribute(key):
		return value.GetAttr(key), true
	case kind.IsMapType() && value.HasIndex(cty.StringVal(key)).True():
		return value.Index(cty.StringVal(key)), true
	}
	return cty.DynamicVal, false
}

// textOf returns a value as text, or "" unless all of it is known.
func textOf(value cty.Value) string {
	if text := outlineOf(value); !strings.Contains(text, val.Hole) {
		return text
	}
	return ""
}

// outlineOf returns a value as text, with its holes.
func outlineOf(value cty.Value) string {
	value, _ = value.Unmark()
	text, err := convert.Convert(value, cty.String)
	if err != nil || !text.IsKnown() || text.IsNull() {
		return ""
	}
	return text.AsString()
}

func toCty(value val.Value) cty.Value {
	if value.Assumes != "" {
		guess := assumption(value.Assumes)
		value.Assumes = ""
		return toCty(value).Mark(guess)
	}
	if value.Sensitive == true {
		value.Sensitive = nil
		return toCty(value).Mark(sensitive)
	}
	if sketch, ok := value.Data.(val.Sketch); ok {
		return cty.StringVal(string(sketch))
	}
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
	value, marks := value.Unmark()
	converted := fromUnmarked(value)
	for m := range marks {
		if guess, ok := m.(assumption); ok {
			converted.Assumes = string(guess)
		} else {
			converted.Sensitive = true
		}
	}
	return converted
}

func fromUnmarked(value cty.Value) val.Value {
	switch kind := value.Type(); {
	case !value.IsKnown():
		return val.Value{Unknown: true}
	case value.IsNull():
		return val.Value{}
	case kind == cty.String:
		return val.String(value.AsString())
	case kind == cty.Bool:
		return val.Value{Data: value.True()}
	case kind == cty.Number:
		return val.Value{Data: json.Number(textOf(value))}
	case kind.IsObjectType() || kind.IsMapType():
		members := map[string]val.Value{}
		for name, inner := range value.AsValueMap() {
			members[name] = fromCty(inner)
		}
		return val.Object(members)
	case value.CanIterateElements():
		items := make([]val.Value, 0, value.LengthInt())
		for _, inner := range value.Elements() {
			items = append(items, fromCty(inner))
		}
		return val.List(items)
	}
	return val.Value{Unknown: true}
}
