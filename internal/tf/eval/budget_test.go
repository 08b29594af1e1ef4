package eval

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/tf/budget"
	"github.com/eksgate/eksgate/internal/tf/code"
)

type folder map[string]string

func (f folder) open(t *testing.T) *code.Tree {
	t.Helper()
	dir := t.TempDir()
	for name, text := range f {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return code.Reopen(code.Root{Dir: dir})
}

// withX has an expression as local.x, on line 2.
func withX(expression string) folder {
	return folder{"main.tf": "locals {\n x = " + expression + "\n long = format(\"%100000s\", \"\")\n}"}
}

// chain makes local.x of n locals, each made by a step from the one before.
func chain(n int, step string) folder {
	var text strings.Builder
	fmt.Fprintf(&text, "locals {\nx = local.v%d\nv0 = \"text\"\n", n)
	for i := range n {
		fmt.Fprintf(&text, "v%d = %s\n", i+1, strings.ReplaceAll(step, "PREVIOUS", fmt.Sprint("local.v", i)))
	}
	return folder{"main.tf": text.String() + "}"}
}

func TestCostlySourceIsStopped(t *testing.T) {
	const size, steps, depth = "a value larger", "million steps", "nests deeper"
	ten := "[0,1,2,3,4,5,6,7,8,9]"
	loops := strings.Repeat("[for i in "+ten+": 1 if [] == ", 12) + "[]" + strings.Repeat("]", 12)
	aliases := `a0: &a0 [x]\n`
	for i := range 40 {
		aliases += fmt.Sprintf(`a%d: &a%[1]d [*a%d, *a%[2]d]\n`, i+1, i)
	}
	rendering := func(template string) folder {
		files := withX(`templatefile("t.tftpl", {})`)
		files["t.tftpl"] = template
		return files
	}
	for name, c := range map[string]struct {
		files folder
		want  string
	}{
		"setproduct":       {withX(`setproduct(range(1000), range(1000), range(1000))`), size},
		"indent":           {withX(`indent(9000000000, "a\nb")`), size},
		"format":           {withX(`format("%9000000000s", "a")`), size},
		"formatlist":       {withX(`formatlist("%s%s", range(1000), local.long)`), size},
		"join":             {withX(`join(local.long, range(1000))`), size},
		"replace":          {withX(`replace(local.long, " ", local.long)`), size},
		"a pattern":        {withX(`replace(local.long, "/ /", local.long)`), size},
		"aliases":          {withX(`yamldecode("` + aliases + `")`), size},
		"deep JSON":        {withX(`jsondecode(replace(local.long, " ", "["))`), size},
		"a number":         {withX(`"a${1e99999999}"`), size},
		"under try":        {withX(`try(indent(9000000000, "a\nb"), "fallback")`), size},
		"doubled texts":    {chain(60, `"${PREVIOUS}${PREVIOUS}"`), size},
		"doubled lists":    {chain(60, `[PREVIOUS, PREVIOUS, local.v0]`), steps},
		"a long chain":     {chain(2*budget.MaxDepth, `PREVIOUS`), depth},
		"pairs":            {withX(`distinct(split("", local.long))`), steps},
		"loops":            {withX(loops), steps},
		"a type's default": {withX(`convert({}, object({a = optional(any, ` + loops + `)}))`), steps},
		"JSON syntax":      {folder{"main.tf.json": `{"locals": {"x": {"a": ["${` + loops + `}"]}}}`}, steps},
		"a template":       {rendering("\n${" + loops + "}"), "t.tftpl:2 takes"},
		"a deep template":  {rendering("${x" + strings.Repeat("[*]", 20_000) + "}"), depth},
	} {
		tree := c.files.open(t)
		if c.want != size && c.want != depth {
			tree.Budget = budget.New(50_000) // the whole budget takes seconds to spend
		}
		got := New(tree, onePlanned{}).Evaluate(local("x"))
		if err := tree.Budget.Err(); got.Known() || err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: known is %v, and the error is %v", name, got.Known(), err)
		}
	}
}

func TestPickingFromALargeValueIsCheap(t *testing.T) {
	tree := folder{"main.tf": `locals {
  teams = { for i in range(1000) : "t${i}" => { arn = "role/${i}" } }
  x     = [for name in keys(local.teams) : "${local.teams[name].arn} ${lookup(local.teams, name).arn}"][0]
}`}.open(t)
	tree.Budget = budget.New(100_000)
	if got := New(tree, onePlanned{}).Evaluate(local("x")); got.Text() != "role/0 role/0" {
		t.Errorf("got %+v, and %v", got, tree.Budget.Err())
	}
}

func TestAConstantCannotHideALoop(t *testing.T) {
	loops := strings.Repeat("%{for i in [0,1,2,3,4,5,6,7,8,9]}", 12) + "a" + strings.Repeat("%{endfor}", 12)
	tree := folder{"main.tf": "provider \"aws\" {\n alias = \"" + loops + "\"\n}"}.open(t)
	if !tree.Declares(code.Spot{Block: "provider.aws."}) {
		t.Error("the alias is not unknown")
	}
}
