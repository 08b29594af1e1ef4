package policy

import (
	"encoding/binary"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/eksgate/eksgate/internal/eks"
)

// ModelTerm is TermOf for a model, at a third of the cost. It goes by no JSON, and builds equal parts once: most
// objects are the same before and after, and most resources stand behind several facts.
func ModelTerm(model *eks.Model) *ast.Term { return PartTerms()(model) }

// PartTerms returns a function that converts pointers to parts of a model, and shares what they have in common.
func PartTerms() func(part any) *ast.Term {
	b := &termBuilder{texts: map[string]termID{}, others: map[string]termID{}}
	return func(part any) *ast.Term { return b.term(b.build(reflect.ValueOf(part).Elem())) }
}

// termID is a place among the terms that have been built. Equal values have the same.
type termID uint32

type termBuilder struct {
	terms []*ast.Term
	// texts finds a string. others finds any other value, by its kind and then its content or the IDs of its parts.
	texts, others map[string]termID
	// keys holds the key of each container that is still open, the innermost last.
	keys []byte
}

func (b *termBuilder) term(id termID) *ast.Term { return b.terms[id] }

func (b *termBuilder) add(term *ast.Term) termID {
	b.terms = append(b.terms, term)
	return termID(len(b.terms) - 1)
}

func (b *termBuilder) build(value reflect.Value) termID {
	if value.Kind() == reflect.String {
		return b.text(value.String())
	}
	start := len(b.keys)
	b.keys = append(b.keys, byte(value.Kind()))
	var shape *structShape
	switch value.Kind() {
	case reflect.Bool:
		b.keys = strconv.AppendBool(b.keys, value.Bool())
	case reflect.Int:
		b.keys = strconv.AppendInt(b.keys, value.Int(), 10)
	case reflect.Slice:
		for i := range value.Len() {
			b.appendPart(value.Index(i))
		}
	case reflect.Struct:
		shape = shapeOf(value.Type())
		for _, path := range shape.paths {
			b.appendPart(value.FieldByIndex(path))
		}
		b.keys = append(b.keys, shape.name...)
	default:
		panic("the model has a field of the type " + value.Type().String()) // a test converts every type
	}
	key := b.keys[start:]
	b.keys = b.keys[:start]
	id, isBuilt := b.others[string(key)]
	if !isBuilt {
		id = b.add(b.newTerm(value, shape, key[1:]))
		b.others[string(key)] = id
	}
	return id
}

const idSize = 4

func (b *termBuilder) appendPart(part reflect.Value) {
	id := b.build(part)
	b.keys = binary.LittleEndian.AppendUint32(b.keys, uint32(id))
}

func (b *termBuilder) newTerm(value reflect.Value, shape *structShape, content []byte) *ast.Term {
	part := func(i int) *ast.Term { return b.term(termID(binary.LittleEndian.Uint32(content[i*idSize:]))) }
	switch value.Kind() {
	case reflect.Bool:
		return ast.InternedTerm(value.Bool())
	case reflect.Int:
		return ast.NewTerm(ast.Number(content))
	case reflect.Slice:
		items := make([]*ast.Term, value.Len())
		for i := range items {
			items[i] = part(i)
		}
		return ast.ArrayTerm(items...)
	}
	object := ast.NewObjectWithCapacity(len(shape.keys))
	for i, key := range shape.keys {
		object.Insert(key, part(i))
	}
	return ast.NewTerm(object)
}

func (b *termBuilder) text(text string) termID {
	id, isBuilt := b.texts[text]
	if !isBuilt {
		id = b.add(ast.StringTerm(strings.ToValidUTF8(text, "\uFFFD")))
		b.texts[text] = id
	}
	return id
}

// structShape lists the fields of a struct that its JSON has, those of embedded structs among them.
type structShape struct {
	name  string
	keys  []*ast.Term
	paths [][]int
}

var shapes sync.Map

func shapeOf(t reflect.Type) *structShape {
	if known, ok := shapes.Load(t); ok {
		return known.(*structShape)
	}
	shape := &structShape{name: t.Name()}
	shape.addFields(t, nil)
	shapes.Store(t, shape)
	return shape
}

func (s *structShape) addFields(t reflect.Type, prefix []int) {
	for field := range t.Fields() {
		name, path := field.Tag.Get("json"), slices.Concat(prefix, field.Index)
		switch {
		case name == "" && field.Anonymous:
			s.addFields(field.Type, path)
		case name != "-" && field.IsExported():
			s.keys, s.paths = append(s.keys, ast.StringTerm(name)), append(s.paths, path)
		}
	}
}
