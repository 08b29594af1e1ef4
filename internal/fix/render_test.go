package fix

import (
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

func TestRender(t *testing.T) {
	got, err := Render([]Edit{
		{Op: Set, Address: "a_b.c", Path: "name_prefix", Value: "x-"},
		{Op: Unset, Address: "a_b.c", Path: "name"},
		{Op: Append, Address: "a_b.c", Path: "lifecycle.replace_triggered_by", Value: Ref("a_b.d.id")},
		{Op: Removed, Address: `a_b.e["k"]`},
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
	for _, seed := range []string{`${file("x")}`, "a\"\nb = 1", "%{ if true }", "x\n}\nresource \"a\" \"b\" {", "*/", "a#0", "a//0", "\xe6", "\xe6(", "file(\"x\")"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		code, err := Render([]Edit{{Op: Set, Address: text, Path: "value", Remark: text, Value: []any{text, map[string]any{text + "!": Ref(text + "()")}}}})
		file, diags := hclsyntax.ParseConfig([]byte(code), "", hcl.InitialPos)
		if err != nil || diags.HasErrors() {
			t.Fatalf("%v %v in %s", err, diags, code)
		}
		body := file.Body.(*hclsyntax.Body)
		if _, diags := body.Attributes["value"].Expr.Value(nil); len(body.Attributes) != 1 || len(body.Blocks) > 0 || diags.HasErrors() {
			t.Errorf("%q became code: %s", text, code)
		}
	})
}

func TestANameThatIsNoIdentifierIsRefused(t *testing.T) {
	for _, e := range []Edit{{Op: Set, Path: "a = 1\nb"}, {Op: Add, Header: []string{"resource", `a" "b`}}, {Op: "rewrite"}} {
		if code, err := Render([]Edit{e}); err == nil {
			t.Errorf("%+v gives %s", e, code)
		}
	}
}
