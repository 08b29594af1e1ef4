package eksgate.rules.roll_blocked_test

import data.eksgate.rules.roll_blocked as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_a_budget_needs_all_its_pods if {
	found := judge(t.plan("tag-rolls-forty-nodes"))
	t.are(found, [["warn", "", "aws_eks_node_group.general"]])
	t.mention(found, "it needs 2 available, of 2")
}

test_quiet_when_the_update_is_forced if {
	judge(t.edited("tag-rolls-forty-nodes", {"cluster": {"disruption.impact.0.ignores_budgets": true}})) == set()
}

test_a_subnet_has_no_room if {
	cramped := [{"subnet": "subnet-1", "free": 3, "needed": 50}]
	found := judge(t.edited("ok-routine-roll", {"cluster": {"disruption.impact.0.cramped": cramped}}))
	t.mention(found, "subnet-1 has 3 free")
}

test_quiet_when_a_pod_can_go if judge(t.plan("ok-routine-roll")) == set()
