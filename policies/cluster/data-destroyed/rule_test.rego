package eksgate.rules.data_destroyed_test

import data.eksgate.rules.data_destroyed as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

case := "claim-crd-and-namespace-readdressed"

# The case with only its claim, which is deleted for good.
deleted(more) := t.edited(case, {"cluster": {"cascades": [object.union_n([claim, {"heirs": []}, more])]}}) if {
	some claim in t.plan(case).clusters[0].cascades
	claim.kind == "PersistentVolumeClaim"
}

test_readdressed if {
	found := judge(t.plan(case))
	t.are(found, [["deny", "", "kubernetes_manifest.crd"], ["deny", "", "kubernetes_persistent_volume_claim.ledger"]])
	t.mention(found, "to   = kubernetes_manifest.backups")
	t.mention(found, `id = "default/ledger"`)
}

test_quiet_when_handed_over if judge(t.plan("ok-claim-crd-and-namespace-handed-over")) == set()

test_deleted_alone if t.are(judge(deleted({})), [["warn", "", "kubernetes_persistent_volume_claim.ledger"]])

test_quiet_when_retired_or_retained if {
	judge(deleted({"retired": true})) == set()
	judge(deleted({"retained": true})) == set()
}

test_still_mounted if {
	user := t.resource("kubernetes_deployment_v1.ledger", "none")
	t.mention(judge(deleted({"retired": true, "used_by": [user]})), "kubernetes_deployment_v1.ledger still mounts it")
}

test_a_retained_volume_lowers_the_error if {
	found := judge(t.edited(case, {"cluster": {"cascades.2.retained": true}}))
	t.are(found, [["deny", "", "kubernetes_manifest.crd"], ["warn", "", "kubernetes_persistent_volume_claim.ledger"]])
}

test_another_state_needs_an_import if {
	found := judge(t.edited(case, {"cluster": {"cascades.1.heirs.0.plan": "crds.json"}}))
	t.mention(found, "import it as kubernetes_manifest.backups")
}
