package eksgate.rules.load_balancer_group_ambiguous_test

import data.eksgate.rules.load_balancer_group_ambiguous as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_tag_beside_the_group_that_eks_made if {
	found := judge(t.plan("node-group-tagged-beside-cluster-group"))
	{finding.kind | some finding in found} == {"warn"}
	t.mention(found, "the security group that EKS made has the tag")
}

test_quiet_when_no_node_has_the_group if judge(t.plan("ok-tagged-group-is-not-on-nodes")) == set()
