package eksgate.rules.replacement_collides_test

import data.eksgate.rules.replacement_collides as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_create_first_under_a_fixed_name if {
	found := judge(t.plan("admin-role-replaced-create-first"))
	{[f.kind, f.principal != ""] | some f in found} == {["deny", true]}
	t.mention(found, "name_prefix")
}

test_create_first_under_a_new_path if t.mention(judge(t.plan("node-role-gets-path-create-first")), "will stop: role/")

test_a_race_is_an_error_for_a_principal if {
	changes := {"name_clashes.0.timing": "race", "name_clashes.0.old.address": "aws_iam_role.old"}
	found := judge(t.edited("admin-role-replaced-create-first", {"cluster": changes}))
	{f.kind | some f in found} == {"deny"}
	t.mention(found, "moved {")
}

test_a_log_group_keeps_its_name if {
	found := judge(t.plan("log-group-replaced-create-first"))
	t.are(found, [["deny", "", "aws_cloudwatch_log_group.cluster"]])
	t.mention(found, "undo what forces the replacement")
}

test_quiet_when_destroyed_first if judge(t.plan("ok-entry-recreated-with-role")) == set()

test_quiet_with_a_name_prefix if judge(t.plan("ok-node-role-name-prefix")) == set()

test_quiet_when_the_role_is_moved if judge(t.plan("ok-role-moved-into-module")) == set()

test_quiet_when_the_stale_entry_is_the_worse_harm if judge(t.plan("stale-entry-role-readdressed")) == set()

test_node_group_create_first if t.mention(judge(t.plan("node-group-create-first-same-name")), "node_group_name_prefix")

test_readdressed_node_group_is_a_race if {
	found := judge(t.plan("only-node-group-readdressed-without-moved"))
	{f.kind | some f in found} == {"warn"}
	t.mention(found, "moved {")
}

test_quiet_when_the_names_are_freed if judge(t.plan("ok-replacements-that-free-their-names")) == set()

test_kubernetes_object_at_a_new_address if {
	found := judge(t.plan("binding-label-renamed"))
	t.are(found, [["warn", "", "kubernetes_cluster_role_binding_v1.audit_new"]])
	t.mention(found, "moved {")
}

test_another_type_cannot_be_moved_to if {
	old := "kubernetes_cluster_role_binding.audit"
	found := judge(t.edited("binding-label-renamed", {"cluster": {"name_clashes.0.old.address": old}}))
	t.mention(found, $"forget {old} with a removed block")
}
