package eksgate.rules.addon_lacks_nodes_test

import data.eksgate.rules.addon_lacks_nodes as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_nodes_wait_for_coredns if {
	found := judge(t.plan("nodes-wait-for-coredns"))
	{f.kind | some f in found} == {"deny"}
	t.mention(found, "coredns")
}

test_no_compute_in_sight if {
	found := judge(t.edited("nodes-wait-for-coredns", {"cluster": {"node_groups": [], "provisions": []}}))
	{f.kind | some f in found} == {"warn"}
}

test_quiet_in_the_right_order if judge(t.plan("ok-new-cluster-daemon-addons-before-nodes")) == set()
