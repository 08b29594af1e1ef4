package eksgate.rules.node_cannot_join_test

import data.eksgate.rules.node_cannot_join as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

own := "own-al2023-image-without-nodeconfig"

test_an_own_image_without_its_bootstrap if {
	found := judge(t.plan(own))
	t.are(found, [["deny", "", "aws_launch_template.hardened"]])
	t.mention(found, "lacks a NodeConfig")
}

test_quiet_with_it if judge(t.plan("ok-own-al2023-image-with-nodeconfig")) == set()

test_a_template_changes_under_a_group_that_does_not if {
	t.mention(judge(t.plan("template-under-latest-moves-to-graviton")), "m7g.large cannot run an image for x86_64")
}

misfit(kind, certain) := {
	"kind": kind, "names": ["x"], "certain": certain,
	"address": "aws_launch_template.hardened", "attribute": "user_data",
}

kinds(before, after) := {f.kind |
	some f in judge(t.edited(own, {"cluster": {
		"node_groups.1.before.launch.misfits": before,
		"node_groups.1.after.launch.misfits": after,
	}}))
}

test_each_kind_has_its_words if {
	every kind in ["architecture", "label", "no-bootstrap", "settings", "other-cluster", "malformed", "not-mime"] {
		kinds([], [misfit(kind, true)]) == {"deny"}
	}
}

test_a_doubt_is_a_warning if kinds([], [misfit("ignored", false)]) == {"warn"}

test_an_old_fault_is_a_warning if kinds([misfit("label", true)], [misfit("label", true)]) == {"warn existing"}

test_an_old_doubt_is_settled if kinds([misfit("no-bootstrap", false)], [misfit("no-bootstrap", false)]) == set()
