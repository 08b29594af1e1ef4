// Package addr takes apart and puts together the addresses of resources and modules, and references to them.
package addr

import (
	"strconv"
	"strings"
)

// Split cuts an address or a reference into its names and keys. Keys keep their brackets:
// `module.a["x.y"].b` gives module, a, `["x.y"]` and b.
func Split(address string) []string {
	parts := make([]string, 0, 8)
	for address != "" {
		end := strings.IndexAny(address, ".[")
		if end < 0 {
			end = len(address)
		} else if address[0] == '[' {
			end = keyLength(address)
		}
		if end > 0 {
			parts = append(parts, address[:end])
		}
		address = strings.TrimPrefix(address[end:], ".")
	}
	return parts
}

func keyLength(text string) int {
	quoted := false
	for i := 1; i < len(text); i++ {
		switch {
		case quoted && text[i] == '\\':
			i++
		case text[i] == '"':
			quoted = !quoted
		case !quoted && text[i] == ']':
			return i + 1
		}
	}
	return len(text)
}

// Join is the inverse of Split. It passes over empty parts, such as the root module's address.
func Join(parts ...string) string {
	var address strings.Builder
	for _, part := range parts {
		if address.Len() > 0 && part != "" && !IsKey(part) {
			address.WriteByte('.')
		}
		address.WriteString(part)
	}
	return address.String()
}

// IsKey reports whether a part of an address is an instance key or an index.
func IsKey(part string) bool { return strings.HasPrefix(part, "[") }

// Unkey returns a part without its brackets and quotes.
func Unkey(part string) string {
	if !IsKey(part) {
		return part
	}
	inner := strings.TrimSuffix(part[1:], "]")
	if text, err := strconv.Unquote(inner); err == nil {
		return text
	}
	return inner
}

// CutKey takes a leading key, if there is one, off the parts.
func CutKey(parts []string) (key string, rest []string) {
	if len(parts) > 0 && IsKey(parts[0]) {
		return parts[0], parts[1:]
	}
	return "", parts
}

// Call is one step of a module instance's address.
type Call struct{ Name, Key string }

// CutModule separates an address into the module calls that lead it and the parts that follow.
func CutModule(address string) (calls []Call, rest []string) {
	rest = Split(address)
	for len(rest) > 1 && rest[0] == "module" {
		call := Call{Name: rest[1]}
		call.Key, rest = CutKey(rest[2:])
		calls = append(calls, call)
	}
	return calls, rest
}

// ModuleAddress is the inverse of CutModule's first result.
func ModuleAddress(calls []Call) string {
	parts := make([]string, 0, 3*len(calls))
	for _, call := range calls {
		parts = append(parts, "module", call.Name, call.Key)
	}
	return Join(parts...)
}

// WithoutKeys returns the address of the block that declares an instance.
func WithoutKeys(address string) string {
	if !strings.Contains(address, "[") {
		return address
	}
	parts := Split(address)
	for i, part := range parts {
		if IsKey(part) {
			parts[i] = ""
		}
	}
	return Join(parts...)
}
