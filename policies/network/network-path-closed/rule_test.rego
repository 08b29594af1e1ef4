package eksgate.rules.network_path_closed_test

import data.eksgate.rules.network_path_closed as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_deleted_rule_that_the_group_still_lists if {
	found := judge(t.plan("dns-udp-rule-deleted"))
	t.are(found, [["deny", "", "aws_vpc_security_group_ingress_rule.dns"]])
	t.mention(found, "referenced_security_group_id = aws_security_group.nodes.id")
}

test_one_finding_for_all_that_a_launch_template_closes if {
	found := judge(t.plan("launch-template-displaces-cluster-group"))
	{finding.kind | some finding in found} == {"deny"}
	count(found) == 1
	t.mention(found, "kubelets (10250)")
}

test_one_subnet_loses_its_route if {
	t.mention(judge(t.plan("default-route-lost-in-one-zone")), "aws_subnet.private[1] has no default route")
}

test_the_new_route_takes_the_deleted_one_over if {
	t.mention(
		judge(t.plan("default-route-lost-in-one-zone")),
		"from = aws_route.private_default[1]\n  to   = aws_route.private_1__default",
	)
}

test_gap if {finding.kind | some finding in judge(t.plan("only-api-rule-replaced"))} == {"warn"}

test_webhooks if t.mention(judge(t.plan("control-plane-to-node-ports-narrowed")), "webhooks on port 9443")

test_quiet_when_something_else_carries_it if {
	every name in [
		"ok-api-rule-deleted-wider-one-stays",
		"ok-egress-moves-to-transit-gateway",
		"ok-nat-removed-endpoints-in-place",
	] {
		judge(t.plan(name)) == set()
	}
}

# The plan's one closed flow, changed.
reflowed(name, changes) := t.edited(name, {"cluster": {"flows": [object.union(closed[0], changes)]}}) if {
	closed := [flow | some flow in t.plan(name).clusters[0].flows; flow.after == "closed"; flow.before == "open"]
}

test_a_doubt_is_a_warning if {
	every changes in [{"before": "unknown"}, {"after": "unknown", "in_doubt": true}] {
		t.are(judge(reflowed("default-route-lost-in-one-zone", changes)), [["warn", "", "aws_route.private_default[1]"]])
	}
}

test_the_main_table_is_out_of_sight if {
	found := judge(t.plan("private-route-associations-destroyed"))
	{finding.kind | some finding in found} == {"warn"}
	t.mention(found, "main route table")
	t.mention(found, "something out of sight may still carry it")
}

test_webhooks_in_doubt if {
	found := judge(reflowed("control-plane-to-node-ports-narrowed", {"after": "unknown", "in_doubt": true}))
	t.mention(found, "may stop the control plane")
}

test_no_new_rule_is_offered_under_an_exclusive_list if {
	found := judge(reflowed("dns-udp-rule-deleted", {"lacks": {"exclusive": true}}))
	[t.rendered(finding) | some finding in found] == [""]
	t.mention(found, "name its ID")
}

test_the_first_user_of_a_service if {
	changes := {"carried": false, "lacks": {"new_need": "eks-auth", "services": ["eks-auth"]}}
	t.mention(judge(reflowed("default-route-lost-in-one-zone", changes)), "makes pods call eks-auth")
}

dns_kinds(name, action, before, private) := [finding.kind | some finding in judge(eks)] if {
	attribute := object.union(t.resource("aws_vpc.main", action), {"name": name, "before": before, "after": false})
	eks := t.edited("ok-overlapping-rule-added", {"cluster": {
		"vpc_dns": [attribute],
		"before.private_access": private[0], "after.private_access": private[1],
	}})
}

test_dns_turned_off if {
	dns_kinds("enable_dns_support", "update", true, [true, true]) == ["deny"]
	dns_kinds("enable_dns_hostnames", "update", true, [true, true]) == ["deny"]
	dns_kinds("enable_dns_support", "update", true, [false, false]) == ["warn"]
	dns_kinds("enable_dns_hostnames", "update", true, [false, false]) == []
}

test_dns_that_was_off_already if {
	dns_kinds("enable_dns_support", "none", false, [false, true]) == ["deny"]
	dns_kinds("enable_dns_support", "none", false, [true, true]) == []
	dns_kinds("enable_dns_hostnames", "none", false, [false, true]) == []
}

test_a_network_acl if {
	found := judge(t.plan("network-acl-splits-private-subnets"))
	t.are(found, [["deny", "", "aws_network_acl.private"]])
	t.mention(found, "does not let udp 53 into aws_subnet.private[1] from aws_subnet.private[0]")
}

test_an_endpoint_that_admits_nobody if {
	found := judge(t.plan("registry-endpoint-admits-nobody"))
	{finding.kind | some finding in found} == {"deny"}
	t.mention(found, "takes the traffic for ecr.api by its private DNS, and no ingress rule of aws_security_group")
}

test_dns_for_new_fargate_pods_is_a_warning if {
	t.are(judge(t.plan("fargate-added-cannot-reach-dns")), [["warn", "", "aws_eks_fargate_profile.reports"]])
}

test_a_new_node_class_is_a_warning if {
	found := judge(reflowed("karpenter-subnet-loses-its-way-out", {"before": "absent"}))
	{finding.kind | some finding in found} == {"warn"}
}
