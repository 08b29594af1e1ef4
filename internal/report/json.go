package report

import (
	"bytes"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// WriteJSON writes a value as indented JSON that is safe to print in a CI log.
func WriteJSON(w io.Writer, value any) error {
	text, err := json.Marshal(value, json.Deterministic(true), jsontext.WithIndent("  "),
		jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	// This can occur only inside a string, where the escape means the same.
	_, err = w.Write(append(bytes.ReplaceAll(text, []byte("##["), []byte(`##\u005b`)), '\n'))
	return err
}
