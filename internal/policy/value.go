package policy

import (
	"bytes"
	"slices"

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
	dec := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true),
		jsontext.AllowInvalidUTF8(true))
	return (&termReader{text: text, dec: dec, shared: map[string]*ast.Term{}}).read()
}

type termReader struct {
	text []byte
	dec  *jsontext.Decoder
	// shared holds small terms by their JSON. Keys repeat, and most objects are the same before and after.
	shared map[string]*ast.Term
	stack  []*ast.Term
}

const (
	maxSharedString    = 64
	maxSharedContainer = 1024
)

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
	if term := r.shared[string(quoted)]; term != nil || err != nil {
		return term, err
	}
	text, _ := jsontext.AppendUnquote(nil, quoted) // invalid UTF-8 is replaced, as encoding/json does
	term := ast.StringTerm(string(text))
	if len(quoted) <= maxSharedString {
		r.shared[string(quoted)] = term
	}
	return term, nil
}

func (r *termReader) readContainer(isObject bool) (*ast.Term, error) {
	first, start := len(r.stack), r.dec.InputOffset()-1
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
	text := r.text[start:r.dec.InputOffset()]
	if len(text) > maxSharedContainer {
		return container(isObject, terms), err
	}
	term := r.shared[string(text)]
	if term == nil {
		term = container(isObject, terms)
		r.shared[string(text)] = term
	}
	return term, err
}

func container(isObject bool, terms []*ast.Term) *ast.Term {
	if !isObject {
		return ast.ArrayTerm(slices.Clone(terms)...)
	}
	object := ast.NewObjectWithCapacity(len(terms) / 2)
	for i := 0; i+1 < len(terms); i += 2 {
		object.Insert(terms[i], terms[i+1])
	}
	return ast.NewTerm(object)
}
