package policy

import (
	"bytes"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/open-policy-agent/opa/v1/ast"
)

// TermOf converts a Go value by way of its JSON, where a nil slice is [] and never null.
func TermOf(value any) (*ast.Term, error) {
	text, err := json.Marshal(value, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil, err
	}
	return ParseTerm(text)
}

// ParseTerm builds OPA's values straight from JSON. OPA's own reader goes through Go maps first, at twice the cost.
func ParseTerm(text []byte) (*ast.Term, error) {
	dec := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	return (&termReader{dec: dec, strings: map[string]*ast.Term{}}).read()
}

type termReader struct {
	dec *jsontext.Decoder
	// strings shares the terms of short strings, which in a plan are mostly the same few keys.
	strings map[string]*ast.Term
	stack   []*ast.Term
}

func (r *termReader) read() (*ast.Term, error) {
	if r.dec.PeekKind() == '"' {
		return r.readString()
	}
	token, err := r.dec.ReadToken()
	switch kind := token.Kind(); {
	case err != nil:
		return nil, err
	case kind == 'n':
		return ast.InternedNullTerm, nil
	case kind == 't' || kind == 'f':
		return ast.InternedTerm(token.Bool()), nil
	case kind == '0':
		return ast.NewTerm(ast.Number(token.String())), nil
	}
	return r.readContainer(token.Kind() == '{')
}

func (r *termReader) readString() (*ast.Term, error) {
	quoted, err := r.dec.ReadValue()
	if term := r.strings[string(quoted)]; term != nil || err != nil {
		return term, err
	}
	text, _ := jsontext.AppendUnquote(nil, quoted) // invalid UTF-8 is replaced, as encoding/json does
	term := ast.StringTerm(string(text))
	if len(quoted) <= 64 {
		r.strings[string(quoted)] = term
	}
	return term, nil
}

func (r *termReader) readContainer(isObject bool) (*ast.Term, error) {
	first := len(r.stack)
	for kind := r.dec.PeekKind(); kind != '}' && kind != ']'; kind = r.dec.PeekKind() {
		term, err := r.read()
		if err != nil {
			return nil, err
		}
		r.stack = append(r.stack, term)
	}
	terms := r.stack[first:]
	r.stack = r.stack[:first]
	_, err := r.dec.ReadToken()
	switch {
	case len(terms) == 0 && isObject:
		return ast.InternedEmptyObject, err
	case len(terms) == 0:
		return ast.InternedEmptyArray, err
	case !isObject:
		return ast.ArrayTerm(append([]*ast.Term(nil), terms...)...), err
	}
	object := ast.NewObjectWithCapacity(len(terms) / 2)
	for i := 0; i+1 < len(terms); i += 2 {
		object.Insert(terms[i], terms[i+1])
	}
	return ast.NewTerm(object), err
}
