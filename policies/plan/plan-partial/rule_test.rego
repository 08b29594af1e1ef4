package eksgate.rules.plan_partial_test

import data.eksgate.rules.plan_partial as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_targeted if {
	found := judge(t.plan("stale-entry-targeted-replace"))
	t.are(found, [["warn", "", ""]])
	t.mention(found, "targeted")
	t.mention(found, "aws_eks_access_entry.ops")
}

test_engine_that_reports_no_error if {
	found := judge(t.plan("helm2-data-source-version-bump"))
	t.are(found, [["warn", "", ""]])
	t.mention(found, "failed")
	t.mention(found, "helm_release.settings")
}

test_unknown_action if {
	eks := t.edited("ok-no-changes", {"plan": {"unrecognized": ["aws_iam_role.ops"]}})
	found := judge(eks)
	t.are(found, [["warn", "", "aws_iam_role.ops"]])
	t.mention(found, "upgrade")
}

test_quiet_on_an_errored_plan if judge(t.plan("provider-data-source-version-bump")) == set()

test_quiet_on_a_plan_without_changes if judge(t.plan("ok-no-changes")) == set()
