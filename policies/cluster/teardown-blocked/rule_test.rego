package eksgate.rules.teardown_blocked_test

import data.eksgate.rules.teardown_blocked as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_a_sure_order_blocks if {
	found := judge(t.plan("teardown-controller-goes-before-ingress"))
	t.are(found, [["deny", "", "helm_release.load_balancers"]])
	t.mention(found, "the load balancer controller will go before kubernetes_ingress_v1.shop")
}

test_a_race_warns if t.are(judge(t.plan("karpenter-removal-races-its-pool")), [["warn", "", "helm_release.karpenter"]])

test_a_race_for_the_runners_access_blocks if {
	case := "teardown-own-access-races-objects"
	t.are(judge(t.plan(case)), [["deny", "", "aws_eks_access_policy_association.ci"]])
	presumed := t.edited(case, {"cluster": {"prerequisites.0.presumed": true}})
	t.are(judge(presumed), [["warn", "", "aws_eks_access_policy_association.ci"]])
}

test_objects_that_outlive_their_controller if {
	stays := {"cluster": {"prerequisites.0.dependents.0.timing": "none"}}
	t.mention(judge(t.edited("karpenter-removal-races-its-pool", stays)), "kubernetes_manifest.pool stays")
}

test_what_another_state_holds if {
	found := judge(t.plans("units-cluster-goes-under-another-state"))
	t.are(found, [["deny", "", "aws_eks_cluster.main"], ["warn", "", "aws_eks_cluster.main"]])
	t.mention(found, "while it has node group system")
	t.mention(found, "the load balancer of kubernetes_ingress_v1.shop will outlive the cluster")
}

test_quiet_in_the_right_order if judge(t.plan("teardown-ingress-goes-before-controller")) == set()
