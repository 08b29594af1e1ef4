package place

import "testing"

func TestReplace(t *testing.T) {
	const ofOld, keeps, notOnce = `"old": "old", "name": "key"`, `"keeps": true`, "not written in exactly one place"
	replace, keep := edit("replace", "x", ofOld, toNew), edit("replace", "x", ofOld, toNew, keeps)
	local, twice := block("locals", `l = "old"`), resource("count = 2", `x = "old"`)
	runAll(t, map[string]trial{
		"a whole word": {source: resource(`x = "older old bold"`), edits: replace, old: " old ", new: " new "},
		"a heredoc":    {source: resource("x = <<EOT", "- key: old", "EOT"), edits: replace, old: "old", new: "new"},
		"a bare key":   {source: resource("x = jsonencode({ old = 1 })"), edits: replace, old: "old", new: "new"},
		"a local":      {source: local + resource("x = jsonencode([local.l])"), edits: replace, old: "old", new: "new"},
		"a policy document": {
			source: block(`data "aws_iam_policy_document" "d"`, `values = ["old"]`) +
				resource("x = data.aws_iam_policy_document.d.json"),
			edits: replace, old: "old", new: "new",
		},
		"a module's input": {
			source: block(`module "m"`, `source = "./m"`, `v = "old"`) +
				"-- m/main.tf --\n" + variable + resource("x = jsonencode([var.v])"),
			edits: edit("replace", "x", ofOld, toNew, inModule), old: "old", new: "new",
		},
		"kept in a list": {source: resource(`x = ["old"]`), edits: keep, old: `"old"`, new: `"old", "new"`},
		"kept where a list may stand": {
			source: resource(`x = jsonencode({ Action = "old" })`), edits: keep, old: `"old"`, new: `["old", "new"]`,
		},
		"rewritten": {
			source: other + resource("x = yamlencode({ key = a_b.d.arn, more = a_b.d.id })"),
			edits:  edit("replace", "x", ofOld, toNew, `"rewrite": ["a", "b"]`),
			old:    "a_b.d.arn", new: `replace(a_b.d.arn, "a", "b")`,
		},
		"all want it": {
			source: twice, instances: counted, old: "old", new: "new",
			edits: edit("replace", "x", ofOld, toNew, first), others: edit("replace", "x", ofOld, toNew, second),
		},

		"the other has another text": {
			source: twice, instances: counted, refusal: shared,
			edits:  edit("replace", "x", ofOld, toNew, first),
			others: edit("replace", "x", `"old": "older"`, toNew, second),
		},
		"no plain text": {
			source: resource(`x = "old"`), edits: edit("replace", "x", ofOld, `"value": "${a}"`),
			refusal: "key is no plain text",
		},
		"nowhere":                      {source: resource(`x = "older"`), edits: replace, refusal: notOnce},
		"twice":                        {source: resource(`x = ["old", "old"]`), edits: replace, refusal: notOnce},
		"kept already":                 {source: resource(`x = ["old", "new"]`), edits: keep, refusal: made},
		"kept where no list may stand": {source: resource(`x = { a = "old" }`), edits: keep, refusal: notOnce},
		"a local with another reader": {
			source: local + resource("x = jsonencode([local.l])", "y = local.l"), edits: replace, refusal: notOnce,
		},
	})
}
