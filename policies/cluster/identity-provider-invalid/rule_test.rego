package eksgate.rules.identity_provider_invalid_test

import data.eksgate.rules.identity_provider_invalid as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_replaced_create_first if {
	eks := t.edited("identity-provider-client-rotated", {"cluster": {"dependencies.0.create_first": true}})
	found := judge(eks)
	t.are(found, [["deny", "", "aws_eks_identity_provider_config.sso"]])
	t.mention(found, "create_before_destroy")
}

test_quiet_on_a_second_provider if judge(t.plan("ok-second-identity-provider")) == set()

test_own_issuer_blocks_an_upgrade if {
	eks := t.edited("identity-provider-own-issuer", {"cluster": {
		"dependencies.0.action": "none",
		"before.version": "1.29",
		"after.version": "1.30",
	}})
	found := judge(eks)
	t.are(found, [["deny", "", "aws_eks_cluster.this"]])
	t.mention(found, "1.30")
}

test_quiet_when_the_other_one_leaves if {
	eks := t.edited(
		"identity-provider-client-rotated",
		{"cluster": {"dependencies.-": t.identity_provider("staff", "delete", "ACTIVE")}},
	)
	judge(eks) == set()
}

test_quiet_on_an_outside_issuer if judge(t.plan("identity-provider-client-rotated")) == set()
