package config

import (
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

func TestOnlyDeepNestingIsRefused(t *testing.T) {
	const n = 40_000
	for name, test := range map[string]struct {
		expression string
		refused    bool
	}{
		"brackets":    {strings.Repeat("(", n) + "1" + strings.Repeat(")", n), true},
		"negations":   {strings.Repeat("!", n) + "true", true},
		"a long list": {"[" + strings.Repeat("(1),", n) + "]", false},
	} {
		if err := CheckNesting("x.tf", []byte("a = "+test.expression), hclsyntax.LexConfig); (err != nil) != test.refused {
			t.Errorf("%s: %v", name, err)
		}
	}
}
