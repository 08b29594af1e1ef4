package place

import "testing"

const toBlock = `"value": {"block": [["k", 2]]}`

func TestAppend(t *testing.T) {
	add, addBlock := edit("append", "x", toNew), edit("append", "x", toBlock)
	trigger := edit("append", triggers, first, `"value": {"ref": "a_b.d[0]"}`)
	runAll(t, map[string]trial{
		"on one line":   {source: resource("x = [1]"), edits: add, old: "1", new: `1, "new"`},
		"in lines":      {source: resource("x = [", "1", "]"), edits: add, old: "1", new: "1,\n\"new\","},
		"an empty list": {source: resource("x = toset([])"), edits: add, old: "[]", new: `["new"]`},
		"two to a new list": {
			source: resource("a = 1"), edits: list(add, edit("append", "x", `"value": 2`)),
			old: "1", new: "1\nx = [\"new\", 2]",
		},
		"depends_on, for all instances": {
			source: resource("count = 2") + other, instances: counted,
			edits: edit("append", "depends_on", toOther, first), old: "2", new: "2\n\ndepends_on = [a_b.d]",
		},
		"a trigger for each instance": {
			source: resource("count = 2") + other, instances: append([]string{"a_b.d[0]", "a_b.d[1]"}, counted...),
			edits: trigger, old: "2", new: "2\n\nlifecycle {\nreplace_triggered_by = [a_b.d[count.index]]\n}",
		},
		"a common trigger that all want": {
			source: resource("count = 2") + other, instances: append([]string{"a_b.d"}, counted...),
			edits: edit("append", triggers, toOther, first), others: edit("append", triggers, toOther, second),
			old: "2", new: "2\n\nlifecycle {\nreplace_triggered_by = [a_b.d]\n}",
		},
		"ignore_changes names no block": {
			source: resource(block("lifecycle", "ignore_changes = [a]")),
			edits:  edit("append", ignoreChanges, `"value": {"ref": "tags.team"}`), old: "[a]", new: "[a, tags.team]",
		},
		"a block": {source: resource("x {}"), edits: addBlock, old: "x {}", new: "x {}\n\nx {\nk = 2\n}"},

		"listed already":    {source: resource(`x = ["new"]`), edits: add, refusal: made},
		"no list":           {source: resource("x = concat([], [])"), edits: add, refusal: "not written as a list"},
		"has the block":     {source: resource("x { k = 2 }"), edits: addBlock, refusal: made},
		"blocks as a list":  {source: resource("x = []"), edits: addBlock, refusal: "not written as blocks"},
		"names a non-block": {source: resource(), edits: edit("append", "x", toOther), refusal: "does not have"},
		"shared": {
			source: resource("count = 2"), instances: counted, edits: edit("append", "x", toNew, first),
			refusal: shared,
		},
		"a shared block": {
			source: resource("count = 2"), instances: counted, edits: edit("append", "x", toBlock, first),
			refusal: shared,
		},
		"a trigger that one instance lacks": {
			source: resource("count = 2") + other, instances: append([]string{"a_b.d[0]"}, counted...),
			edits: trigger, refusal: shared,
		},
		"a common trigger that one instance does not want": {
			source: resource("count = 2") + other, instances: append([]string{"a_b.d"}, counted...),
			edits: edit("append", triggers, toOther, first), refusal: shared,
		},
	})
}

func TestDrop(t *testing.T) {
	drop := edit("drop", "x", `"value": 1`)
	runAll(t, map[string]trial{
		"the first":    {source: resource("x = [1, 2]"), edits: drop, old: "1, ", new: ""},
		"the last":     {source: resource("x = [2, 1]"), edits: drop, old: ", 1", new: ""},
		"a line":       {source: resource("x = [", "1,", "2,", "]"), edits: drop, old: "1,\n", new: ""},
		"the only one": {source: resource("a = 2", "x = [1]"), edits: drop, old: "x = [1]\n", new: ""},
		"a common trigger that all give up": {
			source:    resource("count = 2", block("lifecycle", "replace_triggered_by = [a_b.d, a_b.e]")),
			instances: append([]string{"a_b.d"}, counted...), old: "a_b.d, ", new: "",
			edits: edit("drop", triggers, toOther, first), others: edit("drop", triggers, toOther, second),
		},
		"turns a dependency round": {
			source: resource("depends_on = [a_b.d]") + block(`resource "a_b" "d"`),
			edits: list(
				edit("drop", "depends_on", toOther),
				edit("append", "depends_on", `"address": "a_b.d"`, `"value": {"ref": "a_b.c"}`),
			),
			old: "depends_on = [a_b.d]\n}\nresource \"a_b\" \"d\" {\n",
			new: "}\nresource \"a_b\" \"d\" {\ndepends_on = [a_b.c]\n",
		},

		"not listed":   {source: resource("x = [2]"), edits: drop, refusal: made},
		"no argument":  {source: resource(), edits: drop, refusal: made},
		"no list":      {source: variable + resource("x = var.v"), edits: drop, refusal: "not written as a list"},
		"nested block": {source: resource("x {}"), edits: edit("drop", "x", toBlock), refusal: "not written as a list"},
		"shared": {
			source: resource("count = 2", "x = [1]"), instances: counted, edits: edit("drop", "x", `"value": 1`, first),
			refusal: shared,
		},
	})
}
