package eksgate.rules.nodes_lack_cni_test

import data.eksgate.rules.nodes_lack_cni as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_release_waits_for_the_nodes if {
	found := judge(t.plan("cilium-release-waits-for-nodes"))
	{f.kind | some f in found} == {"deny"}
	t.mention(found, "wait = false")
}

test_no_cni_in_sight if {
	found := judge(t.edited("cilium-release-waits-for-nodes", {"cluster": {"addons": []}}))
	{f.kind | some f in found} == {"warn"}
}

test_quiet_when_the_cni_comes_first if judge(t.plan("ok-new-cluster-daemon-addons-before-nodes")) == set()

test_the_edit_goes_on_the_module_that_waits if {
	t.mention(judge(t.plan("addons-module-waits-for-nodes-module")), "in module.addons\n")
}

test_a_cluster_that_stays_and_gets_its_first_nodes if {
	changes := {"cluster": {"action": "none", "before.exists": true, "addons": []}}
	{f.kind | some f in judge(t.edited("cilium-release-waits-for-nodes", changes))} == {"warn"}
}
