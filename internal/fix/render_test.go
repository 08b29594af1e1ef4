package fix

import (
	"encoding/json"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

func TestRender(t *testing.T) {
	got, err := Render([]Edit{
		{Operation: Set{Target: Target{"a_b.c", "name_prefix"}, Value: "x-"}},
		{Operation: Unset{Target{"a_b.c", "name"}}},
		{Operation: Append{Target{"a_b.c", "lifecycle.replace_triggered_by"}, Ref("a_b.d.id")}},
		{Operation: Removed{From: `a_b.e["k"]`}},
	})
	want := `# in a_b.c
name_prefix = "x-"
# remove name
lifecycle {
  replace_triggered_by = [a_b.d.id]
}

moved {
  from = a_b.e["k"]
  to   = a_b.released_e_k
}

removed {
  from = a_b.released_e_k

  lifecycle {
    destroy = false
  }
}`
	if err != nil || got != want {
		t.Errorf("got %v and\n%s", err, got)
	}
}

func FuzzTextNeverBecomesCode(f *testing.F) {
	for _, seed := range []string{
		`${file("x")}`, "a\"\nb = 1", "%{ if true }", "x\n}\nresource \"a\" \"b\" {",
		"*/", "a#0", "a//0", "\xe6", "\xe6(", "file(\"x\")",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		value := []any{text, map[string]any{text + "!": Ref(text + "()")}}
		code, err := Render([]Edit{{Operation: Set{Target: Target{text, "value"}, Value: value}, Remark: text}})
		file, diags := hclsyntax.ParseConfig([]byte(code), "", hcl.InitialPos)
		if err != nil || diags.HasErrors() {
			t.Fatalf("%v %v in %s", err, diags, code)
		}
		body := file.Body.(*hclsyntax.Body)
		_, diags = body.Attributes["value"].Expr.Value(nil)
		if len(body.Attributes) != 1 || len(body.Blocks) > 0 || diags.HasErrors() {
			t.Errorf("%q became code: %s", text, code)
		}
	})
}

func TestParseRefuses(t *testing.T) {
	const malformed = `"edits" must be a list of objects, as docs/policies.md describes them`
	for text, want := range map[string]string{
		`[{"op": "set", "path": "a = 1\nb"}]`:                `"edits": "a = 1\nb" is not the name of an argument`,
		`[{"op": "add", "header": ["resource", "a\" \"b"]}]`: `"edits": "a\" \"b" cannot name a block`,
		`[{"op": "add"}]`:                       `"edits": a new block needs a header`,
		`[{"op": "grant"}]`:                     `"edits": the op "grant" needs a field "grant"`,
		`[{"op": "rewrite"}]`:                   `"edits": there is no op "rewrite"`,
		`[{"op": "rewrite", "fallback": true}]`: `"edits": there is no op "rewrite"`,
		`[{"address": "a_b.c"}]`:                `"edits": there is no op ""`,
		`[{"op": "set", "path": 1}]`:            malformed,
	} {
		if _, _, err := Parse(json.RawMessage(text)); err == nil || err.Error() != want {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}
