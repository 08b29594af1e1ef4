package val

import (
	"bytes"
	"encoding/json"
	"strings"

	"sigs.k8s.io/yaml"
)

// Hole stands, within a text, for a part that is unknown until the apply.
const Hole = "(known after apply)"

// Sketch is the data of an unknown string whose outline is known: a template or a document with holes in it.
type Sketch string

// String makes a value of a text that may have holes.
func String(text string) Value {
	switch {
	case text == Hole:
		return Value{Unknown: true}
	case strings.Contains(text, Hole):
		return Value{Data: Sketch(text), Unknown: true}
	}
	return Value{Data: text}
}

// Outline returns a string, with holes for what is unknown of it.
func (v Value) Outline() string {
	if sketch, ok := v.Data.(Sketch); ok {
		return string(sketch)
	}
	if !v.Known() {
		return Hole
	}
	return v.Text()
}

// Document parses a string of JSON or YAML. Its holes become unknown parts, and one that does not parse is unknown.
func (v Value) Document() Value {
	data, err := parse([]byte(v.Outline()))
	document := Value{Data: data}
	if err != nil {
		document = Value{Unknown: true}
	} else if !v.Known() {
		document = withHoles(data)
	}
	document.Sensitive, document.Derived, document.Assumes = v.Secret(), v.Derived, v.Assumes
	return document
}

func parse(text []byte) (data any, err error) {
	if !json.Valid(text) {
		if text, err = yaml.YAMLToJSON(text); err != nil {
			return nil, err
		}
	}
	dec := json.NewDecoder(bytes.NewReader(text))
	dec.UseNumber()
	err = dec.Decode(&data)
	return data, err
}

func withHoles(data any) Value {
	switch data := data.(type) {
	case string:
		return String(data)
	case []any:
		items := make([]Value, len(data))
		for i, item := range data {
			items[i] = withHoles(item)
		}
		return List(items)
	case map[string]any:
		members := map[string]Value{}
		for name, member := range data {
			members[name] = withHoles(member)
		}
		return Object(members)
	}
	return Value{Data: data}
}

// Outlined returns the value's data with a hole in place of each unknown part, ready to be written as a document.
func (v Value) Outlined() any {
	if v.Known() {
		return v.Data
	}
	switch v.Data.(type) {
	case []any:
		var items []any
		for _, item := range v.Items() {
			items = append(items, item.Outlined())
		}
		return items
	case map[string]any:
		members := map[string]any{}
		for _, name := range v.Keys() {
			members[name] = v.Get(name).Outlined()
		}
		return members
	}
	return v.Outline()
}
