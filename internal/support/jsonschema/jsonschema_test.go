package jsonschema

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// EKS serves schemas in both of these forms.
const (
	body = `"type": "object", "additionalProperties": false, "properties": {
		"replicaCount": {"type": "integer"}, "mode": {"enum": ["a", "b"]}, "owner": {"type": "string", "format": "email"},
		"env": {"$ref": "#/DEFS/Env"}}`
	env     = `"Env": {"type": "object", "additionalProperties": {"type": "string"}}`
	draft6  = `{"$schema": "http://json-schema.org/draft-06/schema#", "$ref": "#/DEFS/Top", "DEFS": {"Top": {` + body + `}, ` + env + `}}`
	draft19 = `{"$schema": "https://json-schema.org/draft/2019-09/schema", ` + body + `, "DEFS": {` + env + `}}`
)

func TestFaultsNameKeysAndNoValue(t *testing.T) {
	for defs, schema := range map[string]string{"definitions": draft6, "$defs": draft19} {
		for document, want := range map[string]string{
			`{"replicaCount": 2, "env": {"A": "1"}}`: "",
			"replicaCount: 2\nowner: nobody":         "",
			`{"replicas": 2}`:                        "Additional property replicas is not allowed",
			"env:\n  WARM: 1":                        "env.WARM: Invalid type. Expected: string, given: integer",
			`{"mode": "secret", "replicaCount": "secret"}`: `mode: mode must be one of the following: "a", "b"; ` +
				"replicaCount: Invalid type. Expected: integer, given: string",
		} {
			faults, err := Faults(document, strings.ReplaceAll(schema, "DEFS", defs))
			if got := strings.Join(faults, "; "); got != want || err != nil {
				t.Errorf("%s with %s gives %q, %v", document, defs, got, err)
			}
		}
	}
}

func TestWhatCannotBeCheckedIsAnError(t *testing.T) {
	other := filepath.Join(t.TempDir(), "other.json")
	if err := os.WriteFile(other, []byte(`{"type": "object"}`), 0o600); err != nil {
		t.Fatal(err)
	}
	for schema, document := range map[string]string{
		"no schema":                        "{}",
		`{"type": "object"}`:               "{",
		`{"pattern": "(?=lookahead)"}`:     "{}",
		`{"$ref": "file://` + other + `"}`: "{}",
	} {
		if faults, err := Faults(document, schema); err == nil || faults != nil {
			t.Errorf("%s against %s gives %q, %v", document, schema, faults, err)
		}
	}
}
