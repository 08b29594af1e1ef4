// Package compiled stores Rego modules as OPA's compiler leaves them, so that a run need not parse and
// compile them again. That would cost several times more than all the rest of a check on a usual plan.
//
// The form is JSON, one rule a line. "$x" is a variable, "'x" a string, and "@x.y" a reference that is made of plain
// names.
// Every other node is a list that begins with its kind.
package compiled

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
)

type node = []any

// Encode writes a compiled module. It refuses a construct that Decode would not restore.
func Encode(file string, module *ast.Module) ([]byte, error) {
	var out bytes.Buffer
	e, lines := &encoder{}, json.NewEncoder(&out)
	lines.SetEscapeHTML(false)
	nodes := []node{{"module", "'" + file, e.value(module.Package.Path)}}
	for _, rule := range module.Rules {
		e.locals = map[ast.Var]int{}
		nodes = append(nodes, e.rule(rule))
	}
	for _, line := range nodes {
		if err := lines.Encode(line); err != nil {
			return nil, err
		}
	}
	return out.Bytes(), e.err
}

type encoder struct {
	// locals numbers the generated variables of one rule. OPA numbers them across all that it compiles.
	locals map[ast.Var]int
	err    error
}

func (e *encoder) variable(name ast.Var) string {
	if !name.IsGenerated() {
		return "$" + string(name)
	}
	if _, seen := e.locals[name]; !seen {
		e.locals[name] = len(e.locals)
	}
	return fmt.Sprintf("$%s%d__", ast.LocalVarPrefix, e.locals[name])
}

func (e *encoder) rule(rule *ast.Rule) node {
	if rule == nil {
		return nil
	}
	head := rule.Head
	return node{
		"rule", rule.Location.Row, rule.Default, e.value(head.Ref()), e.terms("list", head.Args...),
		e.term(head.Key), e.term(head.Value), e.body(rule.Body), e.rule(rule.Else),
	}
}

func (e *encoder) body(body ast.Body) node {
	encoded := node{"body"}
	for _, expr := range body {
		if call, ok := expr.Terms.([]*ast.Term); ok && !expr.Negated && len(expr.With) == 0 {
			encoded = append(encoded, e.terms("do", call...))
			continue
		}
		var content any
		switch terms := expr.Terms.(type) {
		case *ast.Term:
			content = e.term(terms)
		case []*ast.Term:
			content = e.terms("list", terms...)
		case *ast.Every:
			content = node{"every", e.term(terms.Key), e.term(terms.Value), e.term(terms.Domain), e.body(terms.Body)}
		}
		if content == nil || len(expr.With) > 0 {
			e.err = fmt.Errorf("cannot store the expression %s", expr)
		}
		encoded = append(encoded, node{"expr", expr.Negated, content})
	}
	return encoded
}

func (e *encoder) terms(kind string, terms ...*ast.Term) node {
	encoded := node{kind}
	for _, term := range terms {
		encoded = append(encoded, e.term(term))
	}
	return encoded
}

func (e *encoder) term(term *ast.Term) any {
	if term == nil {
		return nil
	}
	return e.value(term.Value)
}

// plainNames spells a reference such as lib.step, which most are, as one string that all its uses can share.
func (e *encoder) plainNames(ref ast.Ref) (string, bool) {
	root, ok := ref[0].Value.(ast.Var)
	if !ok {
		return "", false
	}
	names := []string{e.variable(root)[1:]}
	for _, part := range ref[1:] {
		name, ok := part.Value.(ast.String)
		if !ok || strings.Contains(string(name), ".") {
			return "", false
		}
		names = append(names, string(name))
	}
	return strings.Join(names, "."), true
}

func (e *encoder) value(value ast.Value) any {
	var items []*ast.Term
	switch value := value.(type) {
	case ast.Var:
		return e.variable(value)
	case ast.String:
		return "'" + string(value)
	case ast.Number:
		return node{"number", "'" + string(value)}
	case ast.Boolean:
		return node{"boolean", bool(value)}
	case ast.Null:
		return node{"null"}
	case ast.Ref:
		if names, ok := e.plainNames(value); ok {
			return "@" + names
		}
		return e.terms("ref", value...)
	case ast.Call:
		return e.terms("call", value...)
	case ast.Set:
		return e.terms("set", value.Slice()...)
	case *ast.Array:
		value.Foreach(func(item *ast.Term) { items = append(items, item) })
		return e.terms("array", items...)
	case ast.Object:
		value.Foreach(func(key, item *ast.Term) { items = append(items, key, item) })
		return e.terms("object", items...)
	case *ast.ArrayComprehension:
		return node{"array of", e.term(value.Term), e.body(value.Body)}
	case *ast.SetComprehension:
		return node{"set of", e.term(value.Term), e.body(value.Body)}
	case *ast.ObjectComprehension:
		return node{"object of", e.term(value.Key), e.term(value.Value), e.body(value.Body)}
	}
	e.err = fmt.Errorf("cannot store the value %s", value)
	return nil
}
