package eksgate.rules.aws_auth_scripted_test

import data.eksgate.rules.aws_auth_scripted as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_local_exec if {
	found := judge(t.plan("aws-auth-patched-by-local-exec"))
	t.are(found, [["warn", "", "null_resource.map_roles"]])
	t.mention(found, "aws-auth")
}

test_quiet_in_api_mode if {
	eks := t.edited("aws-auth-patched-by-local-exec", {"cluster": {"after.mode": "API"}})
	judge(eks) == set()
}

test_quiet_on_a_resource_with_rows if judge(t.plan("aws-auth-taken-over-with-force")) == set()
