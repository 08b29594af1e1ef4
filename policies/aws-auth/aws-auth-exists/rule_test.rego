package eksgate.rules.aws_auth_exists_test

import data.eksgate.rules.aws_auth_exists as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_beside_an_existing_node_group if {
	found := judge(t.plan("aws-auth-created-beside-existing-node-group"))
	t.are(found, [["deny", "", "kubernetes_config_map_v1.aws_auth"]])
	t.mention(found, "aws_eks_node_group.general")
	t.mention(found, `id = "kube-system/aws-auth"`)
}

test_manifest_has_its_own_import_id if {
	eks := t.edited(
		"aws-auth-created-beside-existing-node-group",
		{"cluster": {"aws_auth.0.address": "kubernetes_manifest.aws_auth"}},
	)
	found := judge(eks)
	t.are(found, [["deny", "", "kubernetes_manifest.aws_auth"]])
	t.mention(found, "kind=ConfigMap")
}

test_held_by_another_resource if {
	eks := t.edited(
		"ok-first-apply-aws-auth-before-node-group",
		{"cluster": {"aws_auth.-": t.config_map("kubernetes_config_map.old")}},
	)
	found := judge(eks)
	t.are(found, [["deny", "", "kubernetes_config_map_v1.aws_auth"]])
	t.mention(found, "kubernetes_config_map.old")
}

test_waits_for_the_node_group if {
	eks := t.edited("ok-first-apply-aws-auth-before-node-group", {"cluster": {
		"aws_auth.0.order.after": ["aws_eks_node_group.general"],
		"aws_auth.0.order.before": [],
	}})
	found := judge(eks)
	t.are(found, [["deny", "", "kubernetes_config_map_v1.aws_auth"]])
	t.mention(found, "aws_eks_node_group.general")
}

test_warns_of_a_race if {
	eks := t.edited("ok-first-apply-aws-auth-before-node-group", {"cluster": {"aws_auth.0.order.before": []}})
	found := judge(eks)
	t.are(found, [["warn", "", "kubernetes_config_map_v1.aws_auth"]])
	t.mention(found, "aws_eks_node_group.general")
}

test_warns_on_a_cluster_in_no_plan if {
	eks := t.edited("aws-auth-created-beside-existing-node-group", {
		"cluster": {"address": ""},
		"role/prod-node": {"uses": []},
	})
	found := judge(eks)
	t.are(found, [["warn", "", "kubernetes_config_map_v1.aws_auth"]])
	t.mention(found, "import {")
}

test_quiet_when_a_live_read_finds_none if {
	eks := t.edited("aws-auth-created-beside-existing-node-group", {"cluster": {"live.aws_auth": true}})
	judge(eks) == set()
}

test_quiet_when_it_was_deleted_outside_terraform if {
	eks := t.edited("aws-auth-created-beside-existing-node-group", {"cluster": {"aws_auth.0.vanished": true}})
	judge(eks) == set()
}

test_quiet_before_the_node_group if judge(t.plan("ok-first-apply-aws-auth-before-node-group")) == set()

test_quiet_when_imported if judge(t.plan("ok-aws-auth-imported")) == set()
