package planparse

import (
	"bytes"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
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

// readRaw copies the next value. A list is taken item by item, so that the decoder need not buffer all of it.
func readRaw(dec *jsontext.Decoder) (jsontext.Value, error) {
	if dec.PeekKind() != '[' {
		raw, err := dec.ReadValue()
		return raw.Clone(), err
	}
	pieces := [][]byte{[]byte("[")}
	err := elements(dec, func() error {
		if len(pieces) > 1 {
			pieces = append(pieces, []byte(","))
		}
		item, err := dec.ReadValue()
		pieces = append(pieces, item.Clone())
		return err
	})
	return bytes.Join(append(pieces, []byte("]")), nil), err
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
