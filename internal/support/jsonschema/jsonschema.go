// Package jsonschema holds a document against a JSON Schema. It borrows the validator that OPA brings, since a library
// of its own would compile its meta-schemas at every start.
package jsonschema

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/topdown"
	"go.yaml.in/yaml/v3"
)

var errNotContained = errors.New("the schema is not one that stands by itself")

// Faults says where a document, in JSON or YAML, breaks a schema. It quotes keys, and no value. Formats are not
// checked, as validators differ on them.
func Faults(document, schema string) ([]string, error) {
	var rules map[string]any
	if err := json.Unmarshal([]byte(schema), &rules); err != nil {
		return nil, err
	}
	delete(rules, "$schema") // the validator would fetch that of a draft which it does not know
	delete(rules, "$id")
	if refersOutside(rules) {
		return nil, errNotContained
	}
	text, err := asJSON(document)
	if err != nil {
		return nil, err
	}
	var found []struct{ Type, Field, Desc string }
	offline := topdown.BuiltinContext{
		Context: context.Background(), Capabilities: &ast.Capabilities{AllowNet: []string{}},
	}
	operands := []*ast.Term{ast.StringTerm(text), ast.NewTerm(ast.MustInterfaceToValue(rules))} // it came from JSON
	err = topdown.GetBuiltin(ast.JSONMatchSchema.Name)(offline, operands, func(result *ast.Term) error {
		return ast.As(result.Get(ast.InternedTerm(1)).Value, &found)
	})
	var faults []string
	for _, fault := range found {
		if fault.Type != "format" {
			faults = append(faults, strings.TrimPrefix(fault.Field+": "+fault.Desc, "(Root): "))
		}
	}
	slices.Sort(faults)
	return faults, err
}

func asJSON(document string) (string, error) {
	if json.Valid([]byte(document)) {
		return document, nil
	}
	var data any
	if err := yaml.Unmarshal([]byte(document), &data); err != nil {
		return "", err
	}
	text, err := json.Marshal(data)
	return string(text), err
}

// refersOutside reports whether following a schema could open a file or a URL.
func refersOutside(data any) bool {
	switch data := data.(type) {
	case []any:
		return slices.ContainsFunc(data, refersOutside)
	case map[string]any:
		for key, member := range data {
			text, isText := member.(string)
			isLink := isText && slices.Contains([]string{"$ref", "$id", "id"}, key)
			if isLink && !strings.HasPrefix(text, "#") || refersOutside(member) {
				return true
			}
		}
	}
	return false
}
