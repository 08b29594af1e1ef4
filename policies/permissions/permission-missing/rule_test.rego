package eksgate.rules.permission_missing_test

import data.eksgate.rules.permission_missing as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_chart_and_storage_class if {
	found := judge(t.plan("chart-and-key-outgrow-their-policies"))
	t.are(found, [
		["deny", "role/balancer", "helm_release.balancer"],
		["deny", "role/ebs", "kubernetes_storage_class_v1.encrypted"],
	])
	t.mention(found, "allow elasticloadbalancing:DescribeListenerAttributes in inline policy balance")
}

test_new_key_with_the_default_policy if {
	found := judge(t.plan("node-disk-key-shuts-out-autoscaling"))
	t.are(found, [[
		"deny",
		"role/aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling",
		"aws_eks_node_group.general",
	]])
	t.mention(found, "kms:ReEncrypt*")
}

test_a_second_role_is_a_warning if {
	found := judge(t.plan("pod-identity-breaks-role-chain"))
	t.are(found, [["warn", "role/orchard-runner", "aws_eks_pod_identity_association.runner"]])
	t.mention(found, "in the trust policy of role/orchard-automation")
}

test_quiet_on_a_key_that_admits_auto_scaling if judge(t.plan("ok-node-disk-key-admits-autoscaling")) == set()

test_quiet_on_what_is_lost if judge(t.plan("permissions-narrowed-too-far")) == set()
