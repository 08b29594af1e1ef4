package eksgate.rules.replacement_collides_test

import data.eksgate.rules.replacement_collides as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_create_first_under_a_fixed_name if {
	eks := t.edited("ok-entry-recreated-with-role", {"role/ops": {"create_first": true}})
	found := judge(eks)
	t.are(found, [["deny", "role/ops", "aws_iam_role.ops"]])
	t.mention(found, `name_prefix = "ops-"`)
}

test_create_first_under_a_new_path if {
	eks := t.edited("ok-role-path-changed", {"role/ops": {"create_first": true}})
	found := judge(eks)
	t.are(found, [["deny", "role/ops", "aws_iam_role.ops"]])
}

test_role_at_a_new_address if {
	eks := t.edited("ok-entry-recreated-with-role", {"role/ops": {"resources": t.readdressed("aws_iam_role")}})
	found := judge(eks)
	t.are(found, [["deny", "role/ops", "aws_iam_role.new"]])
	t.mention(found, "moved {")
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
