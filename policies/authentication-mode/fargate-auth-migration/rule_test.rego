package eksgate.rules.fargate_auth_migration_test

import data.eksgate.rules.fargate_auth_migration as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_mode_changes if {
	found := judge(t.plan("fargate-profiles-under-mode-switch"))
	t.are(found, [
		["warn", "role/prod-fargate-coredns", `aws_eks_fargate_profile.this["coredns"]`],
		["warn", "role/prod-fargate-karpenter", `aws_eks_fargate_profile.this["karpenter"]`],
	])
	t.mention(found, "describe-access-entry --cluster-name prod")
}

test_row_dropped if {
	eks := t.edited("fargate-profiles-under-mode-switch", {
		"cluster": {"before.mode": "API_AND_CONFIG_MAP"},
		"role/prod-fargate-coredns": {
			"grants.1.address": "kubernetes_config_map_v1.aws_auth",
			"grants.1.after.status": "absent",
		},
	})
	found := judge(eks)
	t.are(found, [["warn", "role/prod-fargate-coredns", `aws_eks_fargate_profile.this["coredns"]`]])
	t.mention(found, "kubernetes_config_map_v1.aws_auth")
}

test_recreated_profile_is_spared if {
	eks := t.edited("fargate-profiles-under-mode-switch", {"role/prod-fargate-coredns": {"uses.0.action": "replace"}})
	found := judge(eks)
	t.are(found, [["warn", "role/prod-fargate-karpenter", `aws_eks_fargate_profile.this["karpenter"]`]])
}

test_quiet_when_mode_and_rows_stay if {
	eks := t.edited("fargate-profiles-under-mode-switch", {"cluster": {"before.mode": "API_AND_CONFIG_MAP"}})
	judge(eks) == set()
}

test_quiet_without_profiles if judge(t.plan("ok-auth-mode-first-step")) == set()
