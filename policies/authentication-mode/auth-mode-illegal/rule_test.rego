package eksgate.rules.auth_mode_illegal_test

import data.eksgate.rules.auth_mode_illegal as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_step_skipped if {
	found := judge(t.plan("auth-mode-skips-a-step"))
	t.are(found, [["deny", "", "aws_eks_cluster.prod"]])
	t.mention(found, `authentication_mode = "API_AND_CONFIG_MAP"`)
}

test_step_back if {
	found := judge(t.plan("auth-mode-steps-back"))
	t.are(found, [["deny", "", "aws_eks_cluster.prod"]])
	t.mention(found, "no way back")
}

test_new_config_map_cluster_without_its_creator if {
	eks := t.edited("ok-first-apply-aws-auth-before-node-group", {"cluster": {"after.creator_admin": false}})
	found := judge(eks)
	t.are(found, [["deny", "", "aws_eks_cluster.prod"]])
	t.mention(found, "bootstrap_cluster_creator_admin_permissions")
}

test_quiet_on_a_new_config_map_cluster if judge(t.plan("ok-first-apply-aws-auth-before-node-group")) == set()

test_quiet_on_the_first_step if judge(t.plan("ok-auth-mode-first-step")) == set()

test_quiet_on_the_second_step if judge(t.plan("ok-auth-mode-api-every-row-covered")) == set()

test_quiet_on_an_unknown_mode if {
	eks := t.edited("auth-mode-steps-back", {"cluster": {"after.mode": "unknown"}})
	judge(eks) == set()
}
