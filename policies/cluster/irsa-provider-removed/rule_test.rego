package eksgate.rules.irsa_provider_removed_test

import data.eksgate.rules.irsa_provider_removed as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_a_role_trusts_it if {
	found := judge(t.plan("irsa-provider-switched-off"))
	t.are(found, [["deny", "", "aws_iam_openid_connect_provider.cluster[0]"]])
	t.mention(found, "role/prod-external-dns")
}

test_warns_when_no_role_is_in_sight if {
	eks := t.edited("irsa-provider-switched-off", {"cluster": {"dependencies.0.after.trusted_by": []}})
	found := judge(eks)
	t.are(found, [["warn", "", "aws_iam_openid_connect_provider.cluster[0]"]])
}

test_quiet_on_another_issuer if judge(t.plan("ok-unrelated-oidc-provider-removed")) == set()

test_quiet_when_it_is_updated if judge(t.plan("ok-version-bump")) == set()

test_fix_moves_an_instance_aside_before_it_is_forgotten if {
	found := judge(t.plan("irsa-provider-switched-off"))
	t.mention(found, "from = aws_iam_openid_connect_provider.cluster[0]")
	t.mention(found, "removed {\n  from = aws_iam_openid_connect_provider.released_cluster_0\n")
}
