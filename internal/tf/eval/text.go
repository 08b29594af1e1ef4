package eval

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"io"
	"net/netip"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	"golang.org/x/text/encoding/ianaindex"
)

// textFunctions are those on strings that no library has.
func textFunctions() map[string]function.Function {
	return map[string]function.Function{
		"startswith": textTest(strings.HasPrefix), "endswith": textTest(strings.HasSuffix),
		"strcontains": textTest(strings.Contains),
		"basename":    mapText(path.Base), "dirname": mapText(path.Dir),
		"base64sha256": mapText(func(text string) string { return toBase64(new(sha256.Sum256([]byte(text)))[:]) }),
		"base64sha512": mapText(func(text string) string { return toBase64(new(sha512.Sum512([]byte(text)))[:]) }),
		"base64gzip":   mapText(gzipped), "base64gunzip": onText(gunzipped),
		"urldecode":        onText(func(args []string) (string, error) { return url.QueryUnescape(args[0]) }),
		"textencodebase64": onText(encodeText), "textdecodebase64": onText(decodeText),
		"replace": onTexts(replace), "timecmp": onTexts(compareTimes), "cidrcontains": onTexts(prefixContains),
	}
}

func onTexts(implementation func(args []string) (cty.Value, error)) function.Function {
	return taking(&function.Parameter{Type: cty.String}, func(args []cty.Value) (cty.Value, error) {
		texts := make([]string, len(args))
		for i, arg := range args {
			texts[i] = arg.AsString()
		}
		return implementation(texts)
	})
}

func onText(implementation func(args []string) (string, error)) function.Function {
	return onTexts(func(args []string) (cty.Value, error) {
		text, err := implementation(args)
		return cty.StringVal(text), err
	})
}

func mapText(transform func(string) string) function.Function {
	return onText(func(args []string) (string, error) { return transform(args[0]), nil })
}

func textTest(test func(text, part string) bool) function.Function {
	return onTexts(func(args []string) (cty.Value, error) { return cty.BoolVal(test(args[0], args[1])), nil })
}

func toBase64(data []byte) string { return base64.StdEncoding.EncodeToString(data) }

// gzipped flushes before it closes, as the engines do, since that shows in the result.
func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(text)) // a buffer takes everything
	_, _ = w.Flush(), w.Close()
	return toBase64(packed.Bytes())
}

func gunzipped(args []string) (string, error) {
	const limit = 8 << 20
	r, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(args[0])))
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(io.LimitReader(r, limit))
	if len(text) == limit {
		err = errors.New("too long")
	}
	return string(text), err
}

func encodeText(args []string) (string, error) {
	encoding, err := ianaindex.IANA.Encoding(args[1])
	if err != nil {
		return "", err
	}
	encoded, err := encoding.NewEncoder().Bytes([]byte(args[0]))
	return toBase64(encoded), err
}

func decodeText(args []string) (string, error) {
	encoding, err := ianaindex.IANA.Encoding(args[1])
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(encoding.NewDecoder().Reader(base64.NewDecoder(base64.StdEncoding,
		strings.NewReader(args[0]))))
	return string(text), err
}

// replace takes a pattern between slashes for a regular expression.
func replace(args []string) (cty.Value, error) {
	text, old, replacement := cty.StringVal(args[0]), args[1], cty.StringVal(args[2])
	if pattern, isPattern := betweenSlashes(old); isPattern {
		return stdlib.RegexReplace(text, cty.StringVal(pattern), replacement)
	}
	return stdlib.Replace(text, cty.StringVal(old), replacement)
}

func betweenSlashes(text string) (string, bool) {
	rest, opens := strings.CutPrefix(text, "/")
	inner, closes := strings.CutSuffix(rest, "/")
	return inner, opens && closes
}

func compareTimes(args []string) (cty.Value, error) {
	a, errA := time.Parse(time.RFC3339, args[0])
	b, errB := time.Parse(time.RFC3339, args[1])
	return cty.NumberIntVal(int64(a.Compare(b))), errors.Join(errA, errB)
}

func prefixContains(args []string) (cty.Value, error) {
	outer, err := netip.ParsePrefix(args[0])
	if address, notAddress := netip.ParseAddr(args[1]); notAddress == nil {
		return cty.BoolVal(outer.Contains(address)), err
	}
	inner, innerErr := netip.ParsePrefix(args[1])
	return cty.BoolVal(outer.Bits() <= inner.Bits() && outer.Contains(inner.Addr())), errors.Join(err, innerErr)
}
