package eksgate.rules.provider_exec_auth_test

import data.eksgate.rules.provider_exec_auth as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_removed_api_version if {
	found := judge(t.plan("provider-exec-alpha-api-version"))
	t.are(found, [["deny", "", "provider.kubernetes"]])
	t.mention(found, "v1alpha1")
	t.mention(found, "v1beta1")
}

test_warns_when_the_assumed_role_is_not_passed if {
	found := judge(t.plan("provider-exec-ignores-assumed-role"))
	t.are(found, [["warn", "", "provider.kubernetes"]])
	t.mention(found, "--role-arn")
	t.mention(found, "role/terraform-prod")
}

test_warns_of_another_role if {
	eks := t.edited(
		"provider-exec-ignores-assumed-role",
		{"provider": {"settings.-": t.setting("exec.role", t.arn("role/ops"))}},
	)
	found := judge(eks)
	t.are(found, [["warn", "", "provider.kubernetes"]])
	t.mention(found, "role/ops")
}

test_existing_when_a_refresh_has_worked if {
	eks := t.edited("provider-exec-ignores-assumed-role", {"provider": {"objects.0.exists": true}})
	found := judge(eks)
	t.are(found, [["warn existing", "", "provider.kubernetes"]])
}

test_assumed_role_hidden_by_a_local if {
	eks := t.edited(
		"provider-exec-ignores-assumed-role",
		{"provider": {"assumed_role": "unknown", "assumed_role_unknown": true}},
	)
	found := judge(eks)
	t.are(found, [["warn", "", "provider.kubernetes"]])
	t.mention(found, "assume_role")
}

test_quiet_with_a_profile if {
	eks := t.edited("provider-exec-ignores-assumed-role", {"provider": {"settings.-": t.setting("exec.profile", "")}})
	judge(eks) == set()
}

test_quiet_without_assume_role if {
	eks := t.edited("provider-exec-ignores-assumed-role", {"provider": {"assumed_role": ""}})
	judge(eks) == set()
}

test_quiet_without_objects if {
	eks := t.edited("provider-exec-alpha-api-version", {"provider": {"objects": []}})
	judge(eks) == set()
}

test_quiet_when_the_role_is_passed if judge(t.plan("ok-provider-exec-passes-assumed-role")) == set()

test_a_profile_is_not_inherited_either if {
	changes := {"provider": {"assumed_role": "", "aws_profile": true}}
	t.mention(judge(t.edited("provider-exec-ignores-assumed-role", changes)), "--profile")
	judge(t.edited("ok-provider-exec-passes-assumed-role", changes)) == set()
}

test_a_hidden_role_is_assumed_to_be_missing if {
	found := judge(t.plan("exec-skips-assumed-role-new-cluster"))
	t.are(found, [["warn", "", "provider.kubernetes"]])
	{count(f.assumes) | some f in found} == {1}
}
