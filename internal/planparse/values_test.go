package planparse

import (
	"bytes"
	"encoding/json"
	"reflect"
	"testing"
)

func FuzzValuesAreThoseOfTheStandardDecoder(f *testing.F) {
	f.Add([]byte(`{"a": [1, 1.0, 12345678901, "a", {"a": null, "a": true}], "": [], "\u0061": {}}`))
	f.Add([]byte(`[["x", "x"], {"x": "x"}, "\ud800", 123456789012]`))
	f.Fuzz(func(t *testing.T, text []byte) {
		var want any
		standard := json.NewDecoder(bytes.NewReader(text))
		standard.UseNumber()
		if !json.Valid(text) || standard.Decode(&want) != nil {
			t.Skip()
		}
		d := valueDecoder{texts: map[string]any{}}
		for range 2 { // the second time, its strings are shared
			if got := d.decode(text); !reflect.DeepEqual(got, want) {
				t.Fatalf("got %#v, want %#v", got, want)
			}
		}
	})
}
