package eksgate.rules.node_capacity_lost_test

import data.eksgate.rules.node_capacity_lost as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_only_group_readdressed if {
	found := judge(t.plan("only-node-group-readdressed-without-moved"))
	count(found) == 1
	t.mention(found, "not sure to come first")
}

test_create_first_is_said if {
	t.mention(judge(t.plan("node-group-create-first-same-name")), "once the new ones are there")
}

test_quiet_while_one_group_stays if judge(t.plan("ok-replacements-that-free-their-names")) == set()
