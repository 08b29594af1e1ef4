package eksgate.rules.namespace_destroyed_test

import data.eksgate.rules.namespace_destroyed as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_renamed_under_a_scope if {
	found := judge(t.plan("namespace-renamed-scope-stays"))
	t.are(found, [["warn", "", "kubernetes_namespace_v1.checkout"]])
	t.mention(found, "renamed to team-checkout")
}

test_quiet_when_everything_leaves_together if judge(t.plan("ok-team-offboarded-with-namespace")) == set()
