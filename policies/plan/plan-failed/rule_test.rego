package eksgate.rules.plan_failed_test

import data.eksgate.rules.plan_failed as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_errored_plan if {
	found := judge(t.plan("plan-fails-on-missing-parameter"))
	t.are(found, [["deny", "", ""]])
	t.mention(found, "plan failed")
}

test_names_what_was_never_planned if {
	found := judge(t.plan("provider-data-source-version-bump"))
	t.are(found, [["deny", "", ""]])
	t.mention(found, "kubernetes_namespace_v1.payments")
}

test_unknown_error_in_a_log if {
	found := judge(t.output("plan-fails-on-missing-parameter"))
	t.are(found, [["deny", "", "data.aws_ssm_parameter.pager_url"]])
	t.mention(found, "/prod/alerting/pager-url")
	{finding._loc | some finding in found} == {{"file": "alerts.tf", "line": 1}}
}

test_known_error_goes_to_its_rule if {
	found := judge(t.output("provider-data-source-version-bump"))
	t.are(found, [["deny", "", "kubernetes_namespace_v1.payments"]])
	{finding.rule | some finding in found} == {"provider-config-unknown"}
}

test_quiet_on_a_targeted_plan if judge(t.plan("stale-entry-targeted-replace")) == set()

test_quiet_on_a_plan_without_changes if judge(t.plan("ok-no-changes")) == set()
