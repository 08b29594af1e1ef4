package eksgate.rules.role_trust_lost_test

import data.eksgate.rules.role_trust_lost as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_one_document_for_all if {
	{[f.kind, regex.replace(f.principal, `.*/`, "")] | some f in judge(t.plan("one-trust-document-for-every-role"))} == {
		["deny", "shop-node"],
		["warn", "shop-oncall"],
	}
}

test_quiet_on_harmless_edits if judge(t.plan("ok-trust-documents-edited")) == set()
