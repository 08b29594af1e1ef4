package place

import "testing"

func TestSet(t *testing.T) {
	const toID = `"value": {"ref": "a_b.d.id"}`
	set, nested := edit("set", "x", toNew), edit("set", "n.x", toNew)
	runAll(t, map[string]trial{
		"a literal":       {source: resource(`x = "old" # why`), edits: set, old: "old", new: "new"},
		"a new argument":  {source: resource("a = 1", "", "b = 2"), edits: set, old: "1", new: "1\nx = \"new\""},
		"in a block":      {source: resource(block("n", `x = "old"`)), edits: nested, old: "old", new: "new"},
		"in an object":    {source: resource(`n = { x = "old" }`), edits: nested, old: "old", new: "new"},
		"in a new block":  {source: resource("a = 1"), edits: nested, old: "1", new: "1\n\nn {\nx = \"new\"\n}"},
		"in an empty one": {source: resource("n {}"), edits: nested, old: "{}", new: "{\nx = \"new\"\n}"},
		"a list keeps its layout": {
			source: resource("x = [", `"a", # why`, `"b",`, "]"), edits: edit("set", "x", `"value": ["a", "z"]`),
			old: `"b"`, new: `"z"`,
		},
		"the plan has the list in another order": {
			source: resource(`x = [1, "b"]`), planned: map[string]any{"x": []any{"b", "1"}}, edits: set,
			old: `[1, "b"]`, new: `"new"`,
		},
		"a comment moves above": {
			source: resource(`x = ["a" /* why */]`), edits: set,
			old: `x = ["a" /* why */]`, new: "/* why */\nx = \"new\"",
		},
		"a reference": {
			source: resource(`x = "old"`) + other, edits: edit("set", "x", toID), old: `"old"`, new: "a_b.d.id",
		},
		"a reference for each instance": {
			source: resource("count = 2", "x = a_b.d[count.index].name") + other, instances: counted,
			edits: edit("set", "x", first, `"value": {"ref": "a_b.d[0].id"}`), old: ".name", new: ".id",
		},

		"made already": {source: resource(`x = "new"`), edits: set, refusal: made},
		"not what was planned": {
			source: resource(`x = "old"`), planned: map[string]any{"x": "older"}, edits: set,
			refusal: "x of a_b.c is not what was planned",
		},
		"computed": {source: variable + resource("x = upper(var.v)"), edits: set, refusal: computed},
		"a reference would lose an input": {
			source: variable + resource("x = upper(var.v)") + other, edits: edit("set", "x", toID), refusal: computed,
		},
		"a reference would lose a choice": {
			source: resource(`x = true ? "a" : "b"`) + other, edits: edit("set", "x", toID), refusal: computed,
		},
		"a reference would lose a choice in a local": {
			source: block("locals", "l = try(1, 2)") + resource("x = upper(local.l)") + other,
			edits:  edit("set", "x", toID), refusal: computed,
		},
		"a block is there": {source: resource("x {}"), edits: set, refusal: "has its own x already"},
		"a repeated block": {source: resource("n {}", "n {}"), edits: nested, refusal: "repeated or dynamic"},
		"a dynamic block": {
			source: resource(block(`dynamic "n"`, "for_each = []", "content {}")), edits: nested,
			refusal: "repeated or dynamic",
		},
		"an object from elsewhere": {source: variable + resource("n = var.v"), edits: nested, refusal: "not written out"},
		"names what is not there": {
			source: resource(), edits: edit("set", "x", toID), refusal: "a_b.d, which its module does not have",
		},
		"closes a cycle": {
			source: resource() + block(`resource "a_b" "d"`, "y = a_b.c.id"), edits: edit("set", "x", toID),
			refusal: "a_b.d, which may depend on it",
		},
	})
}

func TestSetOnSharedText(t *testing.T) {
	source, set := resource("count = 2", `x = "old"`), edit("set", "x", toNew, first)
	runAll(t, map[string]trial{
		"all want it": {
			source: source, instances: counted, edits: set, others: edit("set", "x", toNew, second),
			old: "old", new: "new",
		},
	})
	for name, others := range map[string]string{
		"nothing":           "",
		"another value":     edit("set", "x", `"value": "newer"`, second),
		"another path":      edit("set", "y", toNew, second),
		"another operation": edit("drop", "x", toNew, second),
		"it for a third":    edit("set", "x", toNew, `"address": "a_b.c[2]"`),
		"it as advice":      edit("set", "x", toNew, second, `"advice": true`),
	} {
		c := trial{source: source, instances: counted, edits: set, others: others, refusal: shared}
		t.Run("the other wants "+name, c.run)
	}
}

func TestSetLandsWhereTheValueIsWritten(t *testing.T) {
	local, set := block("locals", `l = "old"`), edit("set", "x", toNew)
	call := block(`module "m"`, `source = "./m"`, `v = "old"`) + other + "-- m/main.tf --\n" + variable
	ofRoot := edit("set", "x", toOther, inModule, `"scope": ""`)
	runAll(t, map[string]trial{
		"a local": {source: local + resource("x = local.l"), edits: set, old: "old", new: "new"},
		"a local with another reader": {
			source: local + resource("x = local.l", "y = local.l"), edits: set, refusal: computed,
		},
		"an item of for_each": {
			source:    resource(`for_each = { a = { v = "old" }, b = { v = "kept" } }`, "x = each.value.v"),
			instances: []string{`a_b.c["a"]`, `a_b.c["b"]`},
			edits:     edit("set", "x", toNew, `"address": "a_b.c[\"a\"]"`), old: "old", new: "new",
		},
		"a module's input": {
			source: call + resource("x = var.v"), edits: edit("set", "x", toNew, inModule), old: "old", new: "new",
		},
		"the input that leads from the scope": {
			source: call + resource("x = var.v"), edits: ofRoot, old: `"old"`, new: "a_b.d",
		},
		"no input leads from the scope": {
			source: call + resource(`x = "own"`), edits: ofRoot, refusal: "does not plainly come from the module",
		},
	})
}

func TestSetLikeAnother(t *testing.T) {
	like := edit("set", "x", toNew, `"like": ["a_b.d", "name"]`)
	model := variable + block(`resource "a_b" "d"`, "name = lower(var.v)")
	const elsewhere = "name of a_b.d is not written in the module of a_b.c"
	runAll(t, map[string]trial{
		"copied": {
			source: model + resource("x = a_b.d.id"), edits: like, old: "a_b.d.id", new: "lower(var.v)",
		},
		"waits for nothing": {source: model + resource("x = var.v"), edits: like, refusal: made},
		"chooses":           {source: model + resource("x = try(a_b.d.id, 1)"), edits: like, refusal: computed},
		"no model":          {source: other + resource("x = a_b.d.id"), edits: like, refusal: elsewhere},
		"no argument":       {source: model + resource(), edits: like, refusal: elsewhere},
		"a block":           {source: model + resource("x {}"), edits: like, refusal: elsewhere},
	})
}

func TestUnset(t *testing.T) {
	unset := edit("unset", "x")
	byPrefix := list(edit("set", "x_prefix", `"value": "prod-"`), unset)
	runAll(t, map[string]trial{
		"an argument": {source: resource("a = 1", "x = 2"), edits: unset, old: "x = 2\n", new: ""},
		"a block":     {source: resource("a = 1", "", "x {}"), edits: unset, old: "\nx {}\n", new: ""},
		"the last of lifecycle": {
			source: resource("lifecycle {", "x = true", "}"), edits: edit("unset", "lifecycle.x"),
			old: "lifecycle {\nx = true\n}\n", new: "",
		},
		"depends_on, for all instances": {
			source: resource("count = 2", "depends_on = []"), instances: counted,
			edits: edit("unset", "depends_on", first), old: "depends_on = []\n", new: "",
		},
		"all want it": {
			source: resource("count = 2", "x = 1"), instances: counted,
			edits: edit("unset", "x", first), others: edit("unset", "x", second), old: "x = 1\n", new: "",
		},
		"its expression moves to another argument": {
			source: variable + resource("x = var.v"), planned: map[string]any{"x": "prod"}, edits: byPrefix,
			old: "x = var.v", new: `x_prefix = "${var.v}-"`,
		},

		"the other is not made of it": {
			source: variable + resource("x = var.v"), planned: map[string]any{"x": "test"}, edits: byPrefix,
			refusal: "x of a_b.c " + computed,
		},
		"not there": {source: resource(), edits: unset, refusal: made},
		"computed":  {source: variable + resource("x = var.v"), edits: unset, refusal: computed},
		"not what was planned": {
			source: resource(`x = "old"`), planned: map[string]any{"x": "older"}, edits: unset,
			refusal: "is not what was planned",
		},
		"shared": {
			source: resource("count = 2", "x = 1"), instances: counted, edits: edit("unset", "x", first),
			refusal: shared,
		},
	})
}
