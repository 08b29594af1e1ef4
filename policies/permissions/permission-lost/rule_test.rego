package eksgate.rules.permission_lost_test

import data.eksgate.rules.permission_lost as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_each_loss_is_placed_at_its_cause if {
	t.are(judge(t.plan("permissions-narrowed-too-far")), [
		["deny", "role/autoscaler", "aws_iam_role_policy.autoscaler"],
		["deny", "role/ebs", "aws_iam_policy.boundary"],
		["deny", "role/export", "aws_iam_role_policy.export"],
		["warn", "role/orchard-control", "aws_kms_key.secrets"],
	])
}

test_quiet_on_least_privilege if judge(t.plan("ok-least-privilege")) == set()

test_quiet_on_what_is_new if judge(t.plan("chart-and-key-outgrow-their-policies")) == set()

test_a_detached_policy_of_the_nodes_is_left_to_its_own_rule if {
	judge(t.plan("exclusive-attachments-omit-the-registry-policy")) == set()
}

protected(more) := t.edited("ok-least-privilege", {"cluster": object.union(
	{"permission_changes.1.protected": true},
	more,
)})

test_any_loss_of_a_protected_workload if {
	found := judge(protected({}))
	t.are(found, [["deny", "role/api", "aws_iam_policy.api"]])
	t.mention(found, "payments/api will lose s3:PutObject on arn:aws:s3:::orders/*")
}

test_a_loss_that_depends_on_a_condition_is_a_warning if {
	found := judge(protected({"permission_changes.1.lost.0.conditional": true}))
	t.are(found, [["warn", "role/api", "aws_iam_policy.api"]])
}

test_a_protected_workload_may_gain if judge(protected({"permission_changes.1.lost": []})) == set()
