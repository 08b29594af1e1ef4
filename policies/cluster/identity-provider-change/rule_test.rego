package eksgate.rules.identity_provider_change_test

import data.eksgate.rules.identity_provider_change as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_replaced if {
	found := judge(t.plan("identity-provider-client-rotated"))
	t.are(found, [["warn", "", "aws_eks_identity_provider_config.sso"]])
	t.mention(found, "replaced")
}

test_added if {
	found := judge(t.plan("identity-provider-own-issuer"))
	t.are(found, [["warn", "", "aws_eks_identity_provider_config.sso"]])
	t.mention(found, "created")
}

test_removed if {
	eks := t.edited("ok-no-changes", {"cluster": {"dependencies": [t.identity_provider("sso", "delete", "ACTIVE")]}})
	found := judge(eks)
	t.are(found, [["warn", "", "aws_eks_identity_provider_config.sso"]])
	t.mention(found, "destroyed")
}

test_quiet_on_new_tags if {
	eks := t.edited("ok-no-changes", {"cluster": {"dependencies": [t.identity_provider("sso", "update", "ACTIVE")]}})
	judge(eks) == set()
}

test_quiet_on_a_new_cluster if {
	eks := t.edited("ok-new-cluster", {"cluster": {"dependencies": [t.identity_provider("sso", "create", "")]}})
	judge(eks) == set()
}

test_quiet_on_the_iam_oidc_provider if judge(t.plan("irsa-provider-switched-off")) == set()
