package fix

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/eksgate/eksgate/internal/support/inert"
)

// Tokens spells a value. A reference that does not parse as one becomes a string, and so never code.
func Tokens(value any) hclwrite.Tokens {
	switch value := value.(type) {
	case string:
		return hclwrite.TokensForValue(cty.StringVal(value))
	case bool:
		return hclwrite.TokensForValue(cty.BoolVal(value))
	case float64:
		return hclwrite.TokensForValue(cty.NumberFloatVal(value))
	case []string:
		return tuple(value)
	case []any:
		return tuple(value)
	case Body:
		return object(value)
	case Code:
		return hclwrite.TokensForIdentifier(string(value))
	case perInstance:
		before, after, _ := strings.Cut(value.reference, value.key)
		index := "[count.index]"
		if strings.HasPrefix(value.key, `["`) {
			index = "[each.key]"
		}
		return slices.Concat(reference(before), hclwrite.TokensForIdentifier(index), reference("x" + after)[1:])
	case map[string]any:
		if address, ok := value["ref"].(string); ok && len(value) == 1 {
			return reference(address)
		}
		body, isBlock := nestedIn(value)
		for _, name := range slices.Sorted(maps.Keys(value)) {
			if !isBlock {
				body = append(body, [2]any{name, value[name]})
			}
		}
		return object(body)
	}
	return hclwrite.TokensForValue(cty.NullVal(cty.DynamicPseudoType))
}

// Code is an expression from the user's own source. No rule can give one.
type Code string

// perInstance is a reference whose key is that of each instance in turn.
type perInstance struct{ reference, key string }

// EachOf returns a reference in which an instance's key gives way to each.key or count.index.
func EachOf(reference, key string) any { return perInstance{reference, key} }

// IsPerInstance reports whether a value is one that EachOf returned.
func IsPerInstance(value any) bool {
	_, ok := value.(perInstance)
	return ok
}

// Spell returns a value as code.
func Spell(value any) string { return string(Format(Tokens(value).Bytes())) }

// References lists the references within a value.
func References(value any) (references []string) {
	switch value := value.(type) {
	case perInstance:
		return []string{value.reference}
	case []any:
		for _, item := range value {
			references = append(references, References(item)...)
		}
	case Body:
		for _, member := range value {
			references = append(references, References(member[1])...)
		}
	case map[string]any:
		if address, ok := value["ref"].(string); ok && len(value) == 1 {
			return []string{address}
		}
		return References(slices.Collect(maps.Values(value)))
	}
	return references
}

// Member returns the lines of an argument or a nested block, and whether a blank line should come before them.
func Member(name string, value any, inObject bool) (text string, standsApart bool, err error) {
	file := hclwrite.NewEmptyFile()
	_, isBlock := nestedIn(value)
	if inObject && isIdentifier(name) {
		file.Body().SetAttributeRaw(name, Tokens(value))
	} else {
		err = fill(file.Body(), Body{{name, value}})
	}
	return string(Format(file.Bytes())), isBlock || name == "depends_on", err
}

func tuple[T any](values []T) hclwrite.Tokens {
	items := make([]hclwrite.Tokens, len(values))
	for i, value := range values {
		items[i] = Tokens(value)
	}
	return hclwrite.TokensForTuple(items)
}

func object(body Body) hclwrite.Tokens {
	var members []hclwrite.ObjectAttrTokens
	for _, member := range body {
		name := fmt.Sprint(member[0])
		key := Tokens(name)
		if isIdentifier(name) && name != "for" {
			key = hclwrite.TokensForIdentifier(name)
		}
		members = append(members, hclwrite.ObjectAttrTokens{Name: key, Value: Tokens(member[1])})
	}
	return hclwrite.TokensForObject(members)
}

// isIdentifier also refuses invalid UTF-8, behind which HCL's scanner takes any two bytes for part of a letter.
func isIdentifier(name string) bool { return utf8.ValidString(name) && hclsyntax.ValidIdentifier(name) }

func reference(address string) hclwrite.Tokens {
	traversal, diags := hclsyntax.ParseTraversalAbs([]byte(address), "", hcl.InitialPos)
	if diags.HasErrors() || !utf8.ValidString(address) {
		return Tokens(address)
	}
	// The parser passes over a comment, which would turn "a#b" into a reference to a.
	if len(traversal.SourceRange().SliceBytes([]byte(address))) != len(strings.TrimSpace(address)) {
		return Tokens(address)
	}
	return hclwrite.TokensForTraversal(traversal)
}

// IsNested reports whether a value stands for a nested block.
func IsNested(value any) bool {
	_, isBlock := nestedIn(value)
	return isBlock
}

func nestedIn(value any) (body Body, ok bool) {
	wrapper, _ := value.(map[string]any)
	if body, ok := wrapper["block"].(Body); ok {
		return body, true
	}
	ok = len(wrapper) == 1 && wrapper["block"] != nil && recode(wrapper["block"], &body) == nil
	return body, ok
}

// fill writes a body into a block. A blank line sets nested blocks and depends_on apart.
func fill(into *hclwrite.Body, body Body) error {
	for i, member := range body {
		name, _ := member[0].(string)
		if !isIdentifier(name) {
			return fmt.Errorf("%q is not the name of an argument", name)
		}
		nested, isBlock := nestedIn(member[1])
		if i > 0 && (isBlock || name == "depends_on") {
			into.AppendNewline()
		}
		if !isBlock {
			into.SetAttributeRaw(name, Tokens(member[1]))
		} else if err := fill(into.AppendNewBlock(name, nil).Body(), nested); err != nil {
			return err
		}
	}
	return nil
}

// Comments spells each line as a comment.
func Comments(lines ...string) hclwrite.Tokens {
	var tokens hclwrite.Tokens
	for _, line := range lines {
		text := "# " + inert.Text(line) + "\n"
		tokens = append(tokens, &hclwrite.Token{Type: hclsyntax.TokenComment, Bytes: []byte(text)})
	}
	return tokens
}

// Format lays code out as terraform fmt does, and makes it safe to print.
func Format(code []byte) []byte {
	// A runner obeys this anywhere in a line. Comments are inert already, and in a string the escape means the same.
	return bytes.ReplaceAll(hclwrite.Format(code), []byte("##["), []byte(`##\u005b`))
}

var unfitForLabel = regexp.MustCompile(`[^a-z0-9]+`)

// Label makes a block's name of some words.
func Label(words ...string) string {
	label := strings.Trim(unfitForLabel.ReplaceAllString(strings.ToLower(strings.Join(words, "_")), "_"), "_")
	if !isIdentifier(label) {
		return "entry_" + label
	}
	return label
}
