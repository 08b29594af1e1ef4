package eksgate.rules.auth_mode_switch_test

import data.eksgate.rules.auth_mode_switch as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_rows_stranded if {
	found := judge(t.plan("auth-mode-api-strands-rows"))
	t.are(found, [
		["deny", "role/developers", "aws_eks_cluster.prod"],
		["deny", "role/prod-karpenter-node", "aws_eks_cluster.prod"],
	])
	t.mention(found, `kubernetes_groups = ["developers"]`)
	t.mention(found, `"EC2_LINUX"`)
}

test_entry_weaker_than_the_row if {
	found := judge(t.plan("auth-mode-api-entry-weaker-than-row"))
	t.are(found, [["deny", "role/sre", "aws_eks_cluster.prod"]])
	t.mention(found, "AmazonEKSClusterAdminPolicy")
}

test_rows_in_another_state if {
	found := judge(t.plans("units-api-mode-strands-rows-of-another-state"))
	t.are(found, [["deny", "role/oncall", "aws_eks_cluster.main"]])
}

test_row_dropped_on_purpose_is_spared if {
	eks := t.edited("auth-mode-api-strands-rows", {"role/developers": {
		"grants.0.action": "update",
		"grants.0.after.status": "absent",
	}})
	found := judge(eks)
	t.are(found, [["deny", "role/prod-karpenter-node", "aws_eks_cluster.prod"]])
}

test_row_dropped_for_a_weaker_entry_is_not if {
	eks := t.edited("auth-mode-api-entry-weaker-than-row", {"role/sre": {
		"grants.1.action": "update",
		"grants.1.after.status": "absent",
	}})
	found := judge(eks)
	t.are(found, [["deny", "role/sre", "aws_eks_cluster.prod"]])
}

test_warns_of_the_first_step if {
	found := judge(t.plan("ok-auth-mode-first-step"))
	t.are(found, [["warn", "", "aws_eks_cluster.prod"]])
	t.mention(found, "API_AND_CONFIG_MAP")
}

test_warns_when_every_row_is_covered if {
	found := judge(t.plan("ok-auth-mode-api-every-row-covered"))
	t.are(found, [["warn", "", "aws_eks_cluster.prod"]])
	t.mention(found, "--live")
}

test_warns_when_a_live_read_finds_every_row_covered if {
	eks := t.edited("ok-auth-mode-api-every-row-covered", {"cluster": {"live.aws_auth": true, "live.entries": true}})
	found := judge(eks)
	t.are(found, [["warn", "", "aws_eks_cluster.prod"]])
	t.mention(found, "every row")
}

test_warns_when_a_live_read_fell_short if {
	eks := t.edited("ok-auth-mode-api-every-row-covered", {"cluster": {
		"live.status": "ACTIVE",
		"live.entries": true,
	}})
	found := judge(eks)
	t.are(found, [["warn", "", "aws_eks_cluster.prod"]])
	t.mention(found, "left out")
}

test_quiet_on_a_new_cluster if judge(t.plan("ok-new-cluster")) == set()

test_quiet_on_another_update if judge(t.plan("ok-version-bump")) == set()

test_quiet_on_an_illegal_step if judge(t.plan("auth-mode-skips-a-step")) == set()
