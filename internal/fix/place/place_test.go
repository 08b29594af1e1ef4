package place

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/eksgate/eksgate/internal/fix"
	"github.com/eksgate/eksgate/internal/tf/code"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// trial is one finding's edits, tried on a small configuration.
type trial struct {
	// source is main.tf, and then any other files as in a txtar archive.
	source string
	// edits are as a rule writes them, without the brackets. others are those of other findings.
	edits, others string
	// instances lists the addresses after the apply, and is a_b.c by default. planned holds the values of the first.
	instances []string
	planned   map[string]any
	// prepare changes what the fields above cannot.
	prepare func(t *testing.T, s *Source)

	// Either old becomes new in the source and nothing else changes, or the error holds the refusal.
	old, new, refusal string
}

// resource returns the block of a_b.c, which is what the edits are about unless they say otherwise.
func resource(lines ...string) string { return block(`resource "a_b" "c"`, lines...) }

func block(header string, lines ...string) string {
	return header + " {\n" + strings.Join(append(lines, "}\n"), "\n")
}

// edit returns the JSON of an edit to a_b.c. A later field overrides an earlier one.
func edit(op, path string, fields ...string) string {
	common := `{"op": "` + op + `", "address": "a_b.c", "path": "` + path + `"`
	return strings.Join(append([]string{common}, fields...), ", ") + "}"
}

func list(edits ...string) string { return strings.Join(edits, ", ") }

const (
	toNew    = `"value": "new"`
	toOther  = `"value": {"ref": "a_b.d"}`
	inModule = `"address": "module.m.a_b.c"`
	first    = `"address": "a_b.c[0]"`
	second   = `"address": "a_b.c[1]"`
	other    = "resource \"a_b\" \"d\" {}\n"
	variable = "variable \"v\" {}\n"

	shared   = "is shared with instances that must not change"
	computed = "is worked out from other values"
	made     = "as the edit would leave it already"
)

var counted = []string{"a_b.c[0]", "a_b.c[1]"}

func parse(t *testing.T, edits string) []fix.Edit {
	t.Helper()
	parsed, _, err := fix.Parse(json.RawMessage("[" + edits + "]"))
	must(t, err)
	return parsed
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (c trial) files() []txtar.File { return txtar.Parse([]byte("-- main.tf --\n" + c.source)).Files }

func (c trial) place(t *testing.T, dir string) ([]fix.Splice, error) {
	t.Helper()
	must(t, txtar.Write(&txtar.Archive{Files: c.files()}, dir))
	edits, instances := parse(t, c.edits), c.instances
	if instances == nil {
		instances = []string{"a_b.c"}
	}
	s := &Source{
		Tree: code.Reopen(code.Root{Dir: dir}), Boundary: dir, Files: map[string]*fix.File{},
		Wanted:  slices.Concat(edits, parse(t, c.others)),
		Planned: Planned{addresses: instances, values: map[string]val.Value{instances[0]: {Data: c.planned}}},
	}
	if s.Module(nil) == nil {
		t.Fatal(s.Notes)
	}
	if c.prepare != nil {
		c.prepare(t, s)
	}
	return s.Place(edits, instances[0])
}

func (c trial) run(t *testing.T) {
	dir := t.TempDir()
	splices, err := c.place(t, dir)
	if c.refusal != "" {
		if err == nil || !strings.Contains(err.Error(), c.refusal) || splices != nil {
			t.Fatalf("got %d splices and %v, want the refusal %q", len(splices), err, c.refusal)
		}
		return
	}
	must(t, err)
	revisions, err := fix.Apply(splices)
	must(t, err)
	must(t, fix.Write(revisions))
	if strings.Count(c.source, c.old) != 1 {
		t.Fatalf("the source must hold %q once", c.old)
	}
	c.source = strings.Replace(c.source, c.old, c.new, 1)
	for _, file := range c.files() {
		got, err := os.ReadFile(filepath.Join(dir, file.Name))
		must(t, err)
		if want := hclwrite.Format(file.Data); string(hclwrite.Format(got)) != string(want) {
			t.Errorf("%s is\n%s\nwant\n%s", file.Name, got, want)
		}
	}
}

func runAll(t *testing.T, trials map[string]trial) {
	for name, c := range trials {
		t.Run(name, c.run)
	}
}

func TestWhichFilesAreEdited(t *testing.T) {
	plain, set := resource(`x = "old"`), edit("set", "x", toNew)
	mainOf := func(s *Source) string { return filepath.Join(s.Dir, "main.tf") }
	downloaded := block(`module "m"`, `source = "example/m/aws"`) +
		"-- .terraform/modules/modules.json --\n" + `{"Modules": [{"Key": "m", "Dir": ".terraform/modules/m"}]}` +
		"\n-- .terraform/modules/m/main.tf --\n" + plain
	runAll(t, map[string]trial{
		"no such block": {source: other, edits: set, refusal: "the source does not show a_b.c"},
		"a downloaded module": {
			source: downloaded, edits: edit("set", "x", toNew, inModule), refusal: "downloaded or generated",
		},
		"a new block in a downloaded module": {
			source: downloaded, edits: `{"op": "add", "module": "module.m", "header": ["locals"]}`,
			refusal: "downloaded or generated",
		},
		"a generated file": {
			source: plain, edits: set, refusal: "downloaded or generated",
			prepare: func(_ *testing.T, s *Source) { s.Cache = s.Dir },
		},
		"JSON syntax": {
			source: "-- a.tf.json --\n" + `{"resource": {"a_b": {"c": {"x": "old"}}}}`, edits: set,
			refusal: "a.tf.json is not in Terraform's own syntax",
		},
		"a new block among JSON files": {
			source: block(`module "m"`, `source = "./m"`) + "-- m/a.tf.json --\n{}",
			edits:  `{"op": "add", "module": "module.m", "header": ["locals"]}`, refusal: "the module has no file",
		},
		"an override file": {
			source: plain + "-- override.tf --\n" + resource("y = 1"), edits: set,
			refusal: "an override file changes a_b.c",
		},
		"outside the boundary": {
			source: plain, edits: set, refusal: "is outside the source",
			prepare: func(t *testing.T, s *Source) { s.Boundary = t.TempDir() },
		},
		"behind a link": {
			source: plain, edits: set, refusal: "behind a link",
			prepare: func(t *testing.T, s *Source) {
				must(t, os.Rename(mainOf(s), mainOf(s)+".real"))
				must(t, os.Symlink("main.tf.real", mainOf(s)))
			},
		},
		"changed since it was read": {
			source: plain, edits: set, refusal: "no longer matches the plan",
			prepare: func(t *testing.T, s *Source) { must(t, os.WriteFile(mainOf(s), []byte(other), 0o600)) },
		},
	})
}

func TestAllOfAFindingsEditsOrNone(t *testing.T) {
	const advice, decision = `"advice": true`, "a decision that is the author's"
	plain, set := resource(`x = "old"`), edit("set", "x", toNew)
	runAll(t, map[string]trial{
		"advice":   {source: plain, edits: list(set, edit("set", "y", toNew, advice)), refusal: decision},
		"a remark": {source: plain, edits: edit("", "", `"remark": "think"`), refusal: decision},
		"advice for a list that another edit extends": {
			source: plain, refusal: decision,
			edits: list(edit("append", "y", toNew), edit("append", "y", `"value": 1`, advice)),
		},
		"one cannot be made": {
			source: plain, edits: list(set, edit("append", "x", toNew)), refusal: "is not written as a list",
		},
	})
}

func TestFallback(t *testing.T) {
	set, fallback := edit("set", "x", toNew), edit("set", "y", `"value": 2`, `"fallback": true`)
	edits, ignored := list(set, fallback), block("lifecycle", "ignore_changes = [x]")
	runAll(t, map[string]trial{
		"not needed":   {source: resource(`x = "old"`, "y = 1"), edits: edits, old: "old", new: "new"},
		"needed":       {source: variable + resource("x = var.v", "y = 1"), edits: edits, old: "1", new: "2"},
		"made already": {source: resource(`x = "new"`, "y = 1"), edits: edits, refusal: made},
		"made already, and ignored": {
			source: resource(`x = "new"`, "y = 1", ignored), edits: edits, old: "1", new: "2",
		},
		"the plan is outdated": {
			source: resource(`x = "old"`, "y = 1"), planned: map[string]any{"x": "older"}, refusal: "Plan again",
			edits: list(edits, edit("unset", "x", `"address": "a_b.absent"`)),
		},
		"beside a block that is there already": {
			source: resource("y = 1") + other, refusal: made,
			edits: list(`{"op": "add", "header": ["resource", "a_b", "d"]}`, fallback),
		},
		"neither can be made": {
			source: variable + resource("x = var.v", "y = var.v"), edits: edits, refusal: "x of a_b.c " + computed,
		},
	})
}

func TestWhatSuitsEveryUseOfAModule(t *testing.T) {
	const toInstance = `"value": {"ref": "a_b.d[0]"}`
	for edits, want := range map[string]bool{
		edit("append", "depends_on", toInstance):                                      true,
		edit("append", triggers, toOther):                                             true,
		list(edit("append", triggers, toOther), edit("append", triggers, toInstance)): false,
		edit("set", triggers, `"value": [{"ref": "a_b.d[0]"}]`):                       false,
		edit("set", "x", toNew):                                                       false,
		`{"op": "add", "header": ["locals"]}`:                                         false,
	} {
		splices, err := trial{source: resource() + other, edits: edits}.place(t, t.TempDir())
		must(t, err)
		if splices[0].FitsAll != want {
			t.Errorf("%s: want %t", edits, want)
		}
	}
}
