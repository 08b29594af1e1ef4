package place

import "testing"

func TestAdd(t *testing.T) {
	const header, added = `"header": ["resource", "a_b", "n"]`, "\nresource \"a_b\" \"n\" {\nk = 1\n}\n"
	add, end := `{"op": "add", "body": [["k", 1]], `+header, "# end\n"
	module := block(`module "m"`, `source = "./m"`, "count = 2") + "-- m/a.tf --\n-- m/main.tf --\n" + resource() + end
	runAll(t, map[string]trial{
		"beside the finding's block": {source: resource() + end, edits: add + "}", old: end, new: added + end},
		"beside its own address": {
			source: resource() + other + end, edits: add + `, "address": "a_b.d"}`, old: end, new: added + end,
		},
		"at the end of a module's main file": {
			source: module, edits: add + `, "module": "module.m[0]"}`, old: end, new: end + added,
		},

		"a module with other instances": {
			source: module, instances: []string{"module.m[0].a_b.c", "module.m[1].a_b.c"},
			edits: add + `, "module": "module.m[0]"}`, refusal: "the source of module.m[0] " + shared,
		},
		"a new block closes a cycle": {
			source: block(`resource "a_b" "d"`), refusal: "which may depend on it",
			edits: list(
				`{"op": "add", "body": [["k", {"ref": "a_b.d.id"}]], `+header+"}",
				edit("set", "x", `"address": "a_b.d"`, `"value": {"ref": "a_b.n.id"}`),
			),
		},
		"there already": {source: added, edits: add + "}", refusal: made},
		"its name is taken": {
			source: block(`resource "a_b" "n"`), edits: add + "}", refusal: "there is another a_b.n already",
		},
		"names what is not there": {
			source: resource(), edits: `{"op": "add", "body": [["k", {"ref": "a_b.d.id"}]], ` + header + "}",
			refusal: "a_b.n would name a_b.d",
		},
	})
}

func TestMovedRemovedAndImport(t *testing.T) {
	const end, cannotMove = "# end\n", "no moved block can take"
	source := resource() + end
	move := func(from, to string) string { return `{"op": "moved", "address": "` + from + `", "to": "` + to + `"}` }
	remove, adopt := `{"op": "removed", "address": "a_b.gone"}`, edit("import", "", `"id": "i-1"`)
	ofVersion := func(version string) func(*testing.T, *Source) {
		return func(_ *testing.T, s *Source) { s.version = version }
	}
	runAll(t, map[string]trial{
		"moved, beside the new address": {
			source: resource() + other + end, edits: move("a_b.gone", "a_b.d"),
			old: end, new: "\n" + block("moved", "from = a_b.gone", "to = a_b.d") + end,
		},
		"removed": {
			source: source, edits: remove, prepare: ofVersion("1.7.0-rc1"),
			old: end, new: "\n" + block("removed", "from = a_b.gone", "", "lifecycle {", "destroy = false", "}") + end,
		},
		"import": {
			source: source, edits: adopt, old: end, new: "\n" + block("import", "to = a_b.c", `id = "i-1"`) + end,
		},

		"moved to another type":  {source: source, edits: move("a_z.gone", "a_b.c"), refusal: cannotMove},
		"moved from what stays":  {source: source, edits: move("a_b.c", "a_b.d"), refusal: cannotMove},
		"removed while declared": {source: source, edits: edit("removed", ""), refusal: "a_b.c is still declared"},
		"import of no address":   {source: source, edits: `{"op": "import"}`, refusal: "names no address"},
		"moved to what is taken": {
			source: source, edits: move("a_b.gone", "a_b.c"), refusal: cannotMove,
			prepare: func(_ *testing.T, s *Source) { s.former = []string{"a_b.c"} },
		},
		"an engine that is too old": {
			source: source, edits: remove, prepare: ofVersion("1.6.6"),
			refusal: "a removed block takes version 1.7, and the plan is of 1.6.6",
		},
	})
}

func TestGiveAccess(t *testing.T) {
	const end, entry = "# end\n", "aws_eks_access_entry.e"
	source := block(`resource "aws_eks_access_entry" "e"`, `principal_arn = "ops"`) + end
	policy := `{"op": "grant", "grant": {"entry": "` + entry + `",
		"policies": [{"label": "p", "arn": "view", "scope": "cluster"}]}}`
	runAll(t, map[string]trial{
		"an entry": {
			source: resource() + end,
			edits:  `{"op": "grant", "grant": {"label": "e", "cluster": {"ref": "a_b.c.name"}, "principal": "ops"}}`,
			old:    end,
			new: "\n" + block(`resource "aws_eks_access_entry" "e"`,
				"cluster_name = a_b.c.name", `principal_arn = "ops"`) + end,
		},
		"a policy": {
			source: source, instances: []string{entry}, planned: map[string]any{"principal_arn": "ops"}, edits: policy,
			old: end,
			new: "\n" + block(`resource "aws_eks_access_policy_association" "p"`,
				"cluster_name = "+entry+".cluster_name", "principal_arn = "+entry+".principal_arn",
				`policy_arn = "view"`, "", "access_scope {", `type = "cluster"`, "}") + end,
		},
		"the entry is now another principal's": {
			source: source, instances: []string{entry}, planned: map[string]any{"principal_arn": "dev"}, edits: policy,
			refusal: "principal_arn of " + entry + " is not what was planned",
		},
	})
}
