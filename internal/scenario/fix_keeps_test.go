package scenario

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// variant is a bundled case whose source is written in another way.
type variant struct {
	of, old, new string
	// locals is the body of a further locals block. The variable env is there too, and is "prod".
	locals string
	// reads is what the plan records of the new expression: the block, the argument, and a reference.
	reads [3]string
	// The files hold each of has after the fix, and none of lacks, however they are spaced. With neither, none changes.
	has, lacks []string
}

func (v variant) verify(t *testing.T) {
	t.Helper()
	c := checkoutOf(t, named(v.of))
	if !strings.Contains(c.text(), squeezed(v.old)) {
		t.Fatalf("%s lacks %s", v.of, v.old)
	}
	c.change(strings.NewReplacer(v.old, v.new).Replace)
	writeFile(t, filepath.Join(c.dir, "more.tf"), "variable \"env\" {}\nlocals {\n"+v.locals+"\n}\n")
	c.changePlan(func(plan object) {
		plan["variables"] = object{"env": object{"value": "prod"}}
		visit(plan["configuration"], func(block object) {
			if block["address"] == v.reads[0] {
				block["expressions"].(object)[v.reads[1]] = object{"references": []string{v.reads[2]}}
			}
		})
	})
	before, result := c.text(), c.fix()
	if len(result.Problems) > 0 || len(result.Findings) == 0 {
		t.Fatalf("%v, and %d findings", result.Problems, len(result.Findings))
	}
	c.write(result)
	after := c.text()
	holds := func(text string) bool { return strings.Contains(after, squeezed(text)) }
	isMissing := func(text string) bool { return !holds(text) }
	if slices.ContainsFunc(v.has, isMissing) || slices.ContainsFunc(v.lacks, holds) || v.has == nil && after != before {
		t.Errorf("got %q and %+v", result.Findings[0].NoEdit, result.Findings[0].Edits)
	}
}

func squeezed(text string) string { return strings.Join(strings.Fields(text), " ") }

func (c checkout) text() string {
	return squeezed(strings.Join(slices.Sorted(maps.Values(c.files())), "\n"))
}

func (c *checkout) changePlan(change func(object)) {
	var plan object
	readJSON(c.t, c.input(), &plan)
	change(plan)
	c.scenario.dir = c.t.TempDir()
	text, _ := json.Marshal(plan) // it came from JSON
	writeFile(c.t, c.path("plan.json"), string(text))
}

func verifyAll(t *testing.T, variants map[string]variant) {
	t.Helper()
	for name, v := range variants {
		t.Run(name, v.verify)
	}
}

const (
	opsARN   = `"arn:aws:iam::123456789012:role/ops"`
	otherARN = `"arn:aws:iam::123456789012:role/developers"`
	masters  = `["system:masters"]`
)

func TestAnEditKeepsTheExpression(t *testing.T) {
	arn := func(expression, locals string, has ...string) variant {
		reads := [3]string{"aws_eks_access_entry.ops", "principal_arn", "var.env"}
		return variant{
			of: "stale-entry-literal-arn", old: opsARN, new: expression, locals: locals, reads: reads, has: has,
		}
	}
	triggered := func(expression, locals string) variant {
		return arn(expression, locals, expression, locals, "replace_triggered_by = [aws_iam_role.ops.unique_id]")
	}
	name := func(expression string, has ...string) variant {
		reads := [3]string{"aws_eks_node_group.apps", "node_group_name", "local.a"}
		return variant{
			of: "node-group-create-first-same-name", old: `= "apps"`, new: "= " + expression,
			locals: `a = "app"`, reads: reads, has: has,
		}
	}
	conditional := `var.env == "prod" ? ` + opsARN + " : " + otherARN
	verifyAll(t, map[string]variant{
		"a conditional":            triggered(conditional, ""),
		"a conditional in a local": triggered("local.arn", "arn = "+conditional),
		"a table": triggered("local.arns[var.env]",
			"arns = { prod = "+opsARN+", dev = "+otherARN+" }"),
		"a default not taken": triggered(`lookup(local.a, var.env, `+otherARN+`)`, "a = { prod = "+opsARN+" }"),
		"a variable in the name": triggered(`"arn:aws:iam::123456789012:role/${replace(var.env, "prod", "ops")}"`,
			""),
		"a variable in the account": arn(`"arn:aws:iam::${replace(var.env, "prod", "123456789012")}:role/ops"`, "",
			"principal_arn = aws_iam_role.ops.arn"),
		"a formatted name": name(`format("%ss", local.a)`, `node_group_name_prefix = "${format("%ss", local.a)}-"`),
		"a template":       name(`"${local.a}s"`, `node_group_name_prefix = "${local.a}s-"`),
		"a choice that would go": {
			of: "custom-image-with-version", old: "= aws_eks_cluster.this.version",
			new: `= var.env == "prod" ? aws_eks_cluster.this.version : null`,
		},
		"a chosen name": name(`var.env == "prod" ? "${local.a}s" : null`),
	})
}

func TestAnEditKeepsComments(t *testing.T) {
	list := func(written string, has ...string) variant {
		return variant{
			of: "entry-with-system-masters", old: masters, new: written, has: has, lacks: []string{"system:masters"},
		}
	}
	verifyAll(t, map[string]variant{
		"at the start of a list": list("[ # approved\n\"system:masters\",\n]", "[ # approved ]"),
		"beside an item":         list("[\n\"system:masters\", # approved\n]", "[ # approved ]"),
		"within a line":          list(`[/* approved */ "system:masters"]`, "/* approved */ kubernetes_groups = []"),
		"in a list that grows": {
			of: "api-mode-entry-lacks-one-group", old: `["viewers"]`, new: "[\n\"viewers\" # approved\n]",
			has: []string{`[ "viewers", # approved "developers", ]`},
		},
		"beside an argument that goes": {
			of: "node-group-create-first-same-name", old: `= "apps"`, new: `= "apps" # approved`,
			has: []string{"# approved", `"apps-"`},
		},
		"after a block": {
			of: "stale-entry-role-readdressed", old: "name = \"ops\"\n}", new: "name = \"ops\"\n} /* one\n two */",
			has: []string{"/* one two */ moved {"},
		},
	})
}

func TestAValueThatWasEditedSinceThePlanIsLeftAlone(t *testing.T) {
	for _, edited := range []string{`kubernetes_groups = ["oncall"]`, "kubernetes_groups = []", ""} {
		c := checkoutOf(t, named("entry-with-system-masters"))
		c.change(strings.NewReplacer("kubernetes_groups = "+masters, edited).Replace)
		if problems := strings.Join(c.fix().Problems, "\n"); !strings.Contains(problems, "no source that matches") {
			t.Errorf("%q gives %q", edited, problems)
		}
	}
	inLocal := func(groups string, has ...string) variant {
		return variant{
			of: "entry-with-system-masters", old: masters, new: "local.groups", locals: "groups = " + groups,
			reads: [3]string{"aws_eks_access_entry.oncall", "kubernetes_groups", "local.groups"}, has: has,
		}
	}
	verifyAll(t, map[string]variant{
		"a local as planned": inLocal(masters, "groups = []", "ClusterAdmin"),
		"an edited local":    inLocal(`["oncall"]`),
		"an emptied local":   inLocal("[]"),
	})
}

func TestARoleKeepsTrustingWhomItTrustsToday(t *testing.T) {
	c := checkoutOf(t, named("irsa-trust-moves-to-another-namespace"))
	c.changePlan(func(plan object) {
		for _, item := range plan["resource_changes"].([]any) {
			switch change := item.(object)["change"].(object); item.(object)["address"] {
			case "aws_iam_role.invoicer":
				change["actions"], change["before"] = []string{"no-op"}, change["after"]
			case "kubernetes_service_account_v1.invoicer":
				change["actions"], change["before"] = []string{"create"}, nil
			}
		}
	})
	c.write(c.fix())
	want := `["system:serviceaccount:billing:invoicer", "system:serviceaccount:orders:invoicer"]`
	if !strings.Contains(c.text(), want) {
		t.Errorf("the source lacks %s", want)
	}
}

func TestAFileOfSeveralPlansIsEditedOnlyForAll(t *testing.T) {
	for mode, isEdited := range map[string]bool{"CONFIG_MAP": true, "API": false} {
		c := checkoutOf(t, named("auth-mode-skips-a-step"))
		first := string(readFile(t, c.input()))
		elsewhere := strings.NewReplacer("CONFIG_MAP", mode, "123456789012", "222222222222", "https://", "https://b.")
		c.scenario.dir = t.TempDir()
		if err := os.Mkdir(c.path("plans"), 0o755); err != nil {
			t.Fatal(err)
		}
		writeFile(t, c.path("plans/a.json"), first)
		writeFile(t, c.path("plans/b.json"), elsewhere.Replace(first))
		result := c.fix()
		c.write(result)
		isRefused := strings.Contains(result.Findings[0].NoEdit, "b.json, which must not change")
		if strings.Contains(c.text(), "API_AND_CONFIG_MAP") != isEdited || isRefused == isEdited {
			t.Errorf("beside a cluster at %s: %v and %q", mode, result.Problems, result.Findings[0].NoEdit)
		}
	}
}
