package eksgate.rules.component_unserved_test

import data.eksgate.rules.component_unserved as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_dns_and_proxy_are_one_finding if {
	found := judge(t.plan("new-cluster-lacks-dns-and-proxy"))
	t.are(found, [["warn", "", "aws_eks_cluster.main"]])
	t.mention(found, "CoreDNS, kube-proxy")
}

test_a_lack_is_laid_at_the_addon if {
	t.are(judge(t.plan("new-cluster-addon-tolerates-no-node")), [["deny", "", "aws_eks_addon.metrics"]])
}

test_a_loss_is_laid_at_the_group if {
	found := judge(t.plan("only-node-group-tainted-under-coredns"))
	t.are(found, [["warn", "", "aws_eks_node_group.general"]])
	t.mention(found, "the taint dedicated")
}

test_one_resource_erases_the_tags_of_another if {
	t.mention(judge(t.plan("subnets-erase-discovery-tags")), "erases what aws_ec2_tag.discovery[0] put there")
}

test_what_has_a_rule_of_its_own if {
	every name in ["vpc-cni-addon-deleted", "nodes-wait-for-coredns"] {
		judge(t.plan(name)) == set()
	}
}
