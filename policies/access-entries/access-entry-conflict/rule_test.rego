package eksgate.rules.access_entry_conflict_test

import data.eksgate.rules.access_entry_conflict as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_declared_twice if {
	found := judge(t.plan("entry-declared-twice"))
	t.are(found, [["deny", "role/release-bot", "aws_eks_access_entry.release"]])
	t.mention(found, `aws_eks_access_entry.admin["release-bot"]`)
}

test_replaced_create_first if {
	eks := t.edited("ok-entry-recreated-with-role", {"role/ops": {"grants.0.resources.0.create_first": true}})
	found := judge(eks)
	t.are(found, [["deny", "role/ops", "aws_eks_access_entry.ops"]])
	t.mention(found, "create_before_destroy")
}

test_entry_is_there_already if {
	eks := t.edited(
		"entry-collides-with-node-group-elsewhere",
		{"role/prod-node": {"grants.0.before.status": "active"}},
	)
	found := judge(eks)
	t.are(found, [["deny", "role/prod-node", "aws_eks_access_entry.karpenter_node"]])
	t.mention(found, `id = "prod:arn:aws:iam::123456789012:role/prod-node"`)
}

test_eks_makes_it_at_the_mode_switch if {
	eks := t.edited("entry-collides-with-node-group-elsewhere", {
		"cluster": {"before.mode": "CONFIG_MAP"},
		"role/prod-node": {"uses": [t.use("node-group", "aws_eks_node_group.general", "none")]},
	})
	found := judge(eks)
	t.are(found, [["deny", "role/prod-node", "aws_eks_access_entry.karpenter_node"]])
	t.mention(found, "mode")
}

test_eks_makes_it_for_auto_mode if {
	eks := t.edited("ok-new-cluster", {"role/ops": {"uses": [t.use("auto-mode", "aws_eks_cluster.this", "create")]}})
	found := judge(eks)
	t.are(found, [["deny", "role/ops", "aws_eks_access_entry.ops"]])
}

test_warns_of_a_race_with_a_new_node_group if {
	eks := t.edited(
		"entry-collides-with-node-group-elsewhere",
		{"role/prod-node": {"uses": [t.use("node-group", "aws_eks_node_group.new", "create")]}},
	)
	found := judge(eks)
	t.are(found, [["warn", "role/prod-node", "aws_eks_access_entry.karpenter_node"]])
	t.mention(found, "aws_eks_node_group.new")
}

test_denies_a_rekeyed_entry if {
	eks := t.edited(
		"ok-entry-recreated-with-role",
		{"role/ops": {"grants.0.resources": t.readdressed("aws_eks_access_entry")}},
	)
	found := judge(eks)
	t.are(found, [["deny", "role/ops", "aws_eks_access_entry.new"]])
	t.mention(found, "from = aws_eks_access_entry.old")
}

test_warns_when_the_runner_may_be_the_creator if {
	eks := t.edited("ok-only-admin-handed-over", {
		"cluster": {"before.hidden_admin": true},
		"role/sre-oncall": {"runner": true},
	})
	found := judge(eks)
	t.are(found, [["warn", "role/sre-oncall", "aws_eks_access_entry.sre"]])
	t.mention(found, "import {")
}

test_eks_makes_it_for_the_creator if {
	eks := t.edited("ok-new-cluster", {"role/ops": {"grants.-": {"kind": "creator"}}})
	found := judge(eks)
	t.are(found, [["deny", "role/ops", "aws_eks_access_entry.ops"]])
	t.mention(found, "with the cluster")
}

test_quiet_when_imported if judge(t.plan("ok-creator-entry-imported")) == set()

test_quiet_when_moved if judge(t.plan("ok-entries-rekeyed-with-moved")) == set()

test_quiet_on_two_clusters if judge(t.plan("ok-same-principal-two-clusters")) == set()

test_quiet_when_replaced_destroy_first if judge(t.plan("ok-entry-recreated-with-role")) == set()
