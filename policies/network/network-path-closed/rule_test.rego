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

test_one_subnet_loses_its_route if t.mention(judge(t.plan("default-route-lost-in-one-zone")), "aws_subnet.private[1] has no default route")

test_the_new_route_takes_the_deleted_one_over if {
	t.mention(judge(t.plan("default-route-lost-in-one-zone")), "from = aws_route.private_default[1]\n  to   = aws_route.private_1__default")
}

test_gap if {finding.kind | some finding in judge(t.plan("only-api-rule-replaced"))} == {"warn"}

test_webhooks if t.mention(judge(t.plan("control-plane-to-node-ports-narrowed")), "webhooks on port 9443")

test_quiet_when_something_else_carries_it if {
	every name in ["ok-api-rule-deleted-wider-one-stays", "ok-egress-moves-to-transit-gateway", "ok-nat-removed-endpoints-in-place"] {
		judge(t.plan(name)) == set()
	}
}
