package policy

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/open-policy-agent/opa/v1/ast"
)

func FuzzTermsAreThoseOfOPA(f *testing.F) {
	f.Add([]byte(`{"before": {"a": [1, "1"]}, "after": {"a": [1, "1"]}, "[]": [], "{}": {}}`))
	f.Add([]byte(` [ [null], [null] , "[null]", {"a": 1, "a": 2} ] `))
	f.Fuzz(func(t *testing.T, text []byte) {
		if !json.Valid(text) {
			t.Skip()
		}
		want, err := ast.ValueFromReader(bytes.NewReader(text))
		if err != nil {
			t.Skip()
		}
		if got, err := ParseTerm(text); err != nil || got.String() != want.String() {
			t.Errorf("got %v (%v), want %v", got, err, want)
		}
	})
}
