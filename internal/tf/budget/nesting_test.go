package budget

import (
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

const many = 40_000

func times(text string) string { return strings.Repeat(text, many) }

func TestOnlyDeepNestingIsRefused(t *testing.T) {
	for name, test := range map[string]struct {
		expression string
		refused    bool
	}{
		"brackets":             {times("(") + "1" + times(")"), true},
		"negations":            {times("!") + "true", true},
		"splats":               {"x" + times("[*]"), true},
		"indices":              {"(x" + times("[i]\n") + ")", true},
		"directives, nested":   {`"` + times("%{if a}") + times("%{endif}") + `"`, true},
		"directives, in a row": {`"` + times("%{if a}b%{else}c%{endif}%{~for k, v in x[0]~}d%{endfor}") + `"`, false},
		"a long list":          {"[" + times("(1),[1],") + "]", false},
	} {
		err := CheckNesting("x.tf", []byte("a = "+test.expression), hclsyntax.LexConfig)
		if (err != nil) != test.refused {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestNestingInJSONSyntax(t *testing.T) {
	for text, refused := range map[string]bool{
		times("[") + times("]"):                true,
		`{"a": "${` + times(`\u0028`) + `1}"}`: true,
		"[" + times(`"${(1)}",`) + "1]":        false,
	} {
		if err := CheckJSONNesting("x.tf.json", []byte(text)); (err != nil) != refused {
			t.Errorf("%.20s: %v", text, err)
		}
	}
}
