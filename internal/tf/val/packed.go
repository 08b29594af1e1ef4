package val

import (
	"encoding/base64"
	"strings"
)

// Nothing is known of the base64 form of a text with holes, but the text itself is worth keeping: user data comes that
// way. So it travels between two holes, where no reader takes it for a part of the result.
const (
	plainPack = Hole + "base64:"
	gzipPack  = Hole + "gzip:"
)

// Pack stands for the base64 form of a text with holes, gzipped first or not.
func Pack(text string, gzipped bool) string {
	start := plainPack
	if gzipped {
		start = gzipPack
	}
	return start + base64.StdEncoding.EncodeToString([]byte(text)) + Hole
}

// Unpack returns what Pack was given. It reports false for any other value.
func (v Value) Unpack() (text string, gzipped, ok bool) {
	rest, isPlain := strings.CutPrefix(v.Outline(), plainPack)
	if !isPlain {
		if rest, gzipped = strings.CutPrefix(rest, gzipPack); !gzipped {
			return "", false, false
		}
	}
	decoded, err := base64.StdEncoding.DecodeString(strings.TrimSuffix(rest, Hole))
	return string(decoded), gzipped, err == nil
}
