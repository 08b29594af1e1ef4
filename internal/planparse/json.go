package planparse

import (
	"bytes"
	stdjson "encoding/json"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	tfjson "github.com/hashicorp/terraform-json"
)

// lenient accepts what encoding/json, and so every other reader of plans, accepts.
var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// members calls read for each member of the object that comes next. Null counts as empty.
func members(dec *jsontext.Decoder, read func(name string) error) error {
	return container(dec, '{', '}', "an object", func() error {
		name, err := dec.ReadToken()
		if err != nil {
			return err
		}
		return read(name.String())
	})
}

// elements calls read for each element of the list that comes next. Null counts as empty.
func elements(dec *jsontext.Decoder, read func() error) error {
	return container(dec, '[', ']', "a list", read)
}

func container(dec *jsontext.Decoder, open, end jsontext.Kind, wanted string, read func() error) error {
	first, err := dec.ReadToken()
	if err != nil || first.Kind() == 'n' {
		return err
	}
	if first.Kind() != open {
		return fmt.Errorf("%s is not %s", dec.StackPointer(), wanted)
	}
	for dec.PeekKind() != end {
		if err := read(); err != nil {
			return err
		}
	}
	_, err = dec.ReadToken()
	return err
}

// skip passes over the next value. Taking a value whole is much faster than token by token, but
// buffers it, so the outer levels are opened first.
func skip(dec *jsontext.Decoder, levels int) error {
	switch kind := dec.PeekKind(); {
	case levels > 0 && kind == '{':
		return members(dec, func(string) error { return skip(dec, levels-1) })
	case levels > 0 && kind == '[':
		return elements(dec, func() error { return skip(dec, levels-1) })
	}
	_, err := dec.ReadValue()
	return err
}

// readAny decodes the next value and keeps numbers as written: a float would garble an account ID.
func readAny(dec *jsontext.Decoder) (any, error) {
	switch dec.PeekKind() {
	case '{':
		object := map[string]any{}
		err := members(dec, func(name string) (err error) {
			object[name], err = readAny(dec)
			return err
		})
		return object, err
	case '[':
		list := []any{}
		err := elements(dec, func() error {
			item, err := readAny(dec)
			list = append(list, item)
			return err
		})
		return list, err
	}
	token, err := dec.ReadToken()
	switch token.Kind() {
	case '"':
		return token.String(), nil
	case '0':
		return stdjson.Number(token.String()), nil
	case 't', 'f':
		return token.Bool(), nil
	}
	return nil, err
}

// valueDecoder decodes pieces of JSON that the stream has validated already.
type valueDecoder struct {
	dec    jsontext.Decoder
	buffer bytes.Buffer
}

func (d *valueDecoder) decode(raw jsontext.Value) any {
	d.buffer.Reset()
	d.buffer.Write(raw)
	d.dec.Reset(&d.buffer, lenient)
	value, _ := readAny(&d.dec) // only an absent piece can fail, and that is null
	return value
}

// decodeMark drops a mark that marks nothing, as nearly all do.
func (d *valueDecoder) decodeMark(raw jsontext.Value) any {
	if !bytes.Contains(raw, []byte("true")) {
		return nil
	}
	return d.decode(raw)
}

// configOptions decode tfjson's configuration types. Its own Expression reader parses everything
// twice, drops single nested blocks and cannot tell `{}` from a null constant.
var configOptions = json.WithUnmarshalers(json.JoinUnmarshalers(
	json.UnmarshalFromFunc(readExpression),
	json.UnmarshalFromFunc(func(dec *jsontext.Decoder, value *any) (err error) {
		*value, err = readAny(dec)
		return err
	}),
))

func readExpression(dec *jsontext.Decoder, expression *tfjson.Expression) error {
	data := &tfjson.ExpressionData{ConstantValue: tfjson.UnknownConstantValue}
	expression.ExpressionData = data
	if dec.PeekKind() == '[' {
		return elements(dec, func() error {
			block := map[string]*tfjson.Expression{}
			data.NestedBlocks = append(data.NestedBlocks, block)
			return members(dec, func(name string) error { return readArgument(dec, block, name) })
		})
	}
	return members(dec, func(name string) (err error) {
		switch name {
		case "constant_value":
			data.ConstantValue, err = readAny(dec)
			return err
		case "references":
			return json.UnmarshalDecode(dec, &data.References)
		}
		if data.NestedBlocks == nil {
			data.NestedBlocks = []map[string]*tfjson.Expression{{}}
		}
		return readArgument(dec, data.NestedBlocks[0], name)
	})
}

func readArgument(dec *jsontext.Decoder, block map[string]*tfjson.Expression, name string) error {
	block[name] = &tfjson.Expression{}
	return readExpression(dec, block[name])
}
