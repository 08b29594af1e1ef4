package eksgate.rules.stale_access_entry_test

import data.eksgate.rules.stale_access_entry as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_literal_arn if {
	found := judge(t.plan("stale-entry-literal-arn"))
	t.are(found, [["deny", "role/ops", "aws_eks_access_entry.ops"]])
	t.mention(found, "locked out")
	t.mention(found, "principal_arn = aws_iam_role.ops.arn")
}

test_assembled_arn_with_a_path if {
	found := judge(t.plan("stale-entry-assembled-arn"))
	t.are(found, [["deny", "role/teams/sre-oncall", "aws_eks_access_entry.oncall"]])
}

test_iam_user if {
	found := judge(t.plan("stale-entry-iam-user"))
	t.are(found, [["deny", "user/ci/jenkins", "aws_eks_access_entry.jenkins"]])
	t.mention(found, "user ID")
}

test_entry_in_a_module if {
	found := judge(t.plan("stale-entry-module-for-each"))
	t.are(found, [["deny", "role/team-payments", `module.team_access["payments"].aws_eks_access_entry.this`]])
	t.mention(found, `principal_arn = aws_iam_role.team["payments"].arn`)
}

test_role_deleted_outside_terraform if {
	found := judge(t.plan("stale-entry-role-deleted-outside"))
	t.are(found, [["deny", "role/release-bot", "aws_eks_access_entry.release"]])
	t.mention(found, "outside Terraform")
}

test_role_at_a_new_address if {
	found := judge(t.plan("stale-entry-role-readdressed"))
	t.are(found, [["deny", "role/ops", "aws_eks_access_entry.ops"]])
	t.mention(found, "moved {")
	t.mention(found, "module.ops_role.aws_iam_role.this")
}

test_entry_left_out_by_target if {
	found := judge(t.plan("stale-entry-targeted-replace"))
	t.are(found, [["deny", "role/ops", "aws_eks_access_entry.ops"]])
	t.mention(found, "-target=aws_eks_access_entry.ops")
}

test_role_in_another_state if {
	found := judge(t.plans("units-role-replaced-in-another-state"))
	t.are(found, [["deny", "role/ops", "aws_eks_access_entry.ops"]])
	t.mention(found, "-replace=aws_eks_access_entry.ops")
}

test_entry_that_eks_made_for_a_node_group if {
	found := judge(t.plan("stale-entry-node-group-role"))
	t.are(found, [["deny", "role/prod-node", "aws_iam_role.node"]])
	t.mention(found, "name_prefix")
	t.mention(found, "delete-access-entry")
}

test_entry_that_eks_made_for_fargate if {
	found := judge(t.plan("stale-entry-fargate-role"))
	t.are(found, [["deny", "role/prod-fargate-pods", "aws_iam_role.fargate"]])
}

test_stale_before_the_plan if {
	found := judge(t.plan("stale-entry-before-the-plan"))
	t.are(found, [["deny existing", "role/ops", "aws_eks_access_entry.ops"]])
	t.mention(found, "-replace=aws_eks_access_policy_association.ops")
}

test_warns_when_an_equal_row_takes_over if {
	eks := t.edited("stale-entry-literal-arn", {"role/ops": {"after.via": "aws-auth", "after.level": "admin"}})
	found := judge(eks)
	t.are(found, [["warn", "role/ops", "aws_eks_access_entry.ops"]])
}

test_weaker_row_is_no_cover if {
	eks := t.edited("stale-entry-literal-arn", {"role/ops": {"after.via": "aws-auth", "after.level": "limited"}})
	found := judge(eks)
	t.are(found, [["deny", "role/ops", "aws_eks_access_entry.ops"]])
	t.mention(found, "lose rights")
}

test_stale_before_the_plan_beside_an_equal_row if {
	eks := t.edited("stale-entry-before-the-plan", {"role/ops": {"after.via": "aws-auth", "after.level": "admin"}})
	found := judge(eks)
	t.are(found, [["warn existing", "role/ops", "aws_eks_access_entry.ops"]])
}

test_warns_when_the_mode_is_in_no_plan if {
	eks := t.edited("stale-entry-node-group-role", {
		"cluster": {"before.mode": "unknown"},
		"role/prod-node": {"grants.0.after.status": "unknown"},
	})
	found := judge(eks)
	t.are(found, [["warn", "role/prod-node", "aws_iam_role.node"]])
	t.mention(found, "CONFIG_MAP")
}

test_warns_when_a_node_role_of_fixed_name_leaves_its_entry if {
	eks := t.edited("stale-entry-node-group-role", {"role/prod-node": {
		"action": "delete",
		"after.exists": false,
		"uses.0.after": false,
	}})
	found := judge(eks)
	t.are(found, [["warn", "role/prod-node", "aws_iam_role.node"]])
	t.mention(found, "delete-access-entry")
}

test_entry_that_eks_made_was_stale_before if {
	eks := t.edited("stale-entry-node-group-role", {"role/prod-node": {"action": "none"}})
	found := judge(eks)
	t.are(found, [["deny existing", "role/prod-node", ""]])
	t.mention(found, "delete-access-entry")
}

test_quiet_when_the_entry_is_recreated_too if judge(t.plan("ok-entry-recreated-with-role")) == set()

test_quiet_with_replace_triggered_by if judge(t.plan("ok-literal-arn-replace-triggered-by")) == set()

test_quiet_with_a_name_prefix if judge(t.plan("ok-node-role-name-prefix")) == set()

test_quiet_in_config_map_mode if judge(t.plan("ok-node-role-recreated-config-map")) == set()

test_quiet_when_the_role_is_moved if judge(t.plan("ok-role-moved-into-module")) == set()

test_quiet_on_a_namesake_in_another_account if judge(t.plan("ok-same-role-name-other-account")) == set()

test_a_move_is_not_enough_while_the_name_is_unknown if {
	found := judge(t.edited("stale-entry-role-readdressed", {"role/ops": {"name_unknown": true}}))
	t.mention(found, "take the entry's ARN from it too")
}
