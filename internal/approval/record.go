package approval

import (
	"bytes"
	"compress/flate"
	"encoding/base64"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Record is what one run showed on a pull request, for the commit that it checked.
type Record struct {
	Commit string  `json:"commit"`
	Claims []Claim `json:"claims"`
}

// Pack makes one word of a record, which is safe within an HTML comment. Comments keep it: only ever add to it.
func (r Record) Pack() (string, error) {
	var packed bytes.Buffer
	deflater, _ := flate.NewWriter(&packed, flate.BestCompression) // the level is valid
	if err := json.MarshalWrite(deflater, r, jsontext.AllowInvalidUTF8(true)); err != nil {
		return "", err
	}
	err := deflater.Close()
	return base64.StdEncoding.EncodeToString(packed.Bytes()), err
}

// Unpack is the reverse of Pack.
func Unpack(word string) (r Record, err error) {
	const maxRecord = 16 << 20
	inflated := flate.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(word)))
	err = json.UnmarshalRead(io.LimitReader(inflated, maxRecord), &r)
	return r, err
}
