package eksgate.rules.aws_auth_missing_test

import data.eksgate.rules.aws_auth_missing as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_only_self_managed_nodes if {
	found := judge(t.plan("aws-auth-patched-on-self-managed-cluster"))
	t.are(found, [["deny", "", "kubernetes_config_map_v1_data.aws_auth"]])
	t.mention(found, "kubernetes_config_map_v1")
}

test_api_mode if {
	eks := t.edited("ok-first-apply-patch-after-node-group", {"cluster": {"after.mode": "API"}})
	found := judge(eks)
	t.are(found, [["deny", "", "kubernetes_config_map_v1_data.aws_auth"]])
	t.mention(found, "API mode")
}

test_patched_before_the_node_group if {
	eks := t.edited("ok-first-apply-patch-after-node-group", {"cluster": {"aws_auth.0.order.after": []}})
	found := judge(eks)
	t.are(found, [["deny", "", "kubernetes_config_map_v1_data.aws_auth"]])
	t.mention(found, "depends_on = [aws_eks_node_group.general]")
}

test_job_that_no_node_can_run if {
	eks := t.edited("aws-auth-patched-on-self-managed-cluster", {"cluster": {
		"aws_auth.0.in_cluster": true,
		"aws_auth.0.address": "kubernetes_job_v1.patch",
	}})
	found := judge(eks)
	t.are(found, [["deny", "", "kubernetes_job_v1.patch"]])
	t.mention(found, "never run")
}

test_a_live_read_finds_none if {
	eks := t.edited("aws-auth-taken-over-with-force", {
		"cluster": {"live.aws_auth": true},
		"role/prod-node": {"uses": []},
	})
	found := judge(eks)
	t.are(found, [["deny", "", "kubernetes_config_map_v1_data.aws_auth"]])
}

test_quiet_when_a_live_read_finds_it if {
	eks := t.edited("aws-auth-taken-over-with-force", {"cluster": {
		"live.aws_auth": true,
		"aws_auth.-": t.config_map(""),
	}})
	judge(eks) == set()
}

test_quiet_when_another_resource_creates_it if {
	eks := t.edited(
		"aws-auth-patched-on-self-managed-cluster",
		{"cluster": {"aws_auth.-": t.config_map("kubernetes_config_map_v1.aws_auth")}},
	)
	judge(eks) == set()
}

test_quiet_when_a_local_hides_the_order if {
	eks := t.edited("ok-first-apply-patch-after-node-group", {"cluster": {
		"aws_auth.0.order.after": [],
		"aws_auth.0.order.exact": false,
	}})
	judge(eks) == set()
}

test_quiet_after_the_node_group if judge(t.plan("ok-first-apply-patch-after-node-group")) == set()

test_quiet_on_an_established_cluster if judge(t.plan("aws-auth-taken-over-with-force")) == set()
