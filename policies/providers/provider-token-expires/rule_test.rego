package eksgate.rules.provider_token_expires_test

import data.eksgate.rules.provider_token_expires as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_token_frozen if {
	found := judge(t.plan("provider-token-frozen-across-upgrade"))
	t.are(found, [["warn", "", "provider.kubernetes"]])
	t.mention(found, "data.aws_eks_cluster_auth")
	t.mention(found, `"--cluster-name", aws_eks_cluster.prod.name`)
}

test_quiet_when_nothing_in_the_cluster_changes if {
	eks := t.edited("provider-token-frozen-across-upgrade", {"provider": {"objects.0.action": "none"}})
	judge(eks) == set()
}

test_quiet_when_the_token_is_read_at_apply if judge(t.plan("ok-first-apply-patch-after-node-group")) == set()

test_quiet_with_exec if judge(t.plan("ok-provider-exec-passes-assumed-role")) == set()

test_quiet_when_nothing_is_slow if judge(t.plan("ok-token-from-module-output-tag-change")) == set()
