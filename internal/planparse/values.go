package planparse

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// maxSharedText is the length of the longest string that the values of a plan share.
const maxSharedText = 128

// valueDecoder makes Go values of JSON. They are most of what a plan costs in memory, so none is larger than it need
// be.
type valueDecoder struct {
	dec    jsontext.Decoder
	buffer bytes.Buffer
	// texts holds each short string once, by its JSON. The same names and settings recur in every resource of a type.
	texts map[string]any
	// stack holds the members of the containers that are still open, so that each is made at its final size.
	stack []any
}

// decode reads a piece of JSON that the stream has validated already.
func (d *valueDecoder) decode(raw jsontext.Value) any {
	if len(raw) == 0 {
		return nil
	}
	d.buffer = *bytes.NewBuffer(raw)
	d.dec.Reset(&d.buffer, lenient)
	value, _ := d.read(&d.dec) // valid JSON cannot fail
	return value
}

// decodeMark drops a mark that marks nothing, as nearly all do.
func (d *valueDecoder) decodeMark(raw jsontext.Value) any {
	if !bytes.Contains(raw, []byte("true")) {
		return nil
	}
	return d.decode(raw)
}

// read decodes the next value and keeps numbers as written: a float would garble an account ID.
func (d *valueDecoder) read(dec *jsontext.Decoder) (any, error) {
	if dec.PeekKind() == '"' {
		return d.readText(dec)
	}
	token, err := dec.ReadToken()
	switch token.Kind() {
	case '{', '[':
		return d.readContainer(dec)
	case '0':
		return json.Number(token.String()), nil
	case 't', 'f':
		return token.Bool(), nil
	}
	return nil, err
}

func (d *valueDecoder) readText(dec *jsontext.Decoder) (any, error) {
	quoted, err := dec.ReadValue()
	if text := d.texts[string(quoted)]; text != nil || err != nil {
		return text, err
	}
	unquoted, _ := jsontext.AppendUnquote(nil, quoted) // invalid UTF-8 is replaced, as encoding/json does
	var text any = string(unquoted)
	if len(quoted) <= maxSharedText {
		d.texts[string(quoted)] = text
	}
	return text, nil
}

func (d *valueDecoder) readContainer(dec *jsontext.Decoder) (any, error) {
	first := len(d.stack)
	for kind := dec.PeekKind(); kind != '}' && kind != ']'; kind = dec.PeekKind() {
		part, err := d.read(dec)
		if err != nil {
			return nil, err
		}
		d.stack = append(d.stack, part)
	}
	parts := d.stack[first:]
	d.stack = d.stack[:first]
	end, err := dec.ReadToken()
	if err != nil || end.Kind() == ']' {
		return append([]any{}, parts...), err
	}
	object := make(map[string]any, len(parts)/2)
	for pair := range slices.Chunk(parts, 2) {
		object[pair[0].(string)] = pair[1]
	}
	return object, nil
}
