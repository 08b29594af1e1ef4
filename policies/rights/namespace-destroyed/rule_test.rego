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

test_readdressed if {
	found := judge(t.plan("claim-crd-and-namespace-readdressed"))
	t.are(found, [["deny", "", "kubernetes_manifest.billing"]])
	t.mention(found, `id = "billing"`)
}

test_renamed_though_nothing_names_it if {
	found := judge(t.edited("namespace-renamed-scope-stays", {"cluster": {"destroyed_namespaces.0.named_by": []}}))
	t.are(found, [["warn", "", "kubernetes_namespace_v1.checkout"]])
}

test_a_shifted_index_gets_no_edit if {
	shifted := {"cluster": {"cascades.0.action": "replace"}}
	found := judge(t.edited("claim-crd-and-namespace-readdressed", shifted))
	t.mention(found, "have shifted")
	{t.rendered(f) | some f in found} == {""}
}
