package eksgate.rules.roll_outlasts_timeout_test

import data.eksgate.rules.roll_outlasts_timeout as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_forty_nodes_one_at_a_time if {
	found := judge(t.plan("tag-rolls-forty-nodes"))
	t.are(found, [["warn", "", "aws_eks_node_group.general"]])
	t.mention(found, `update = "4h"`)
}

test_quiet_with_a_longer_timeout if {
	judge(t.edited("tag-rolls-forty-nodes", {"cluster": {"disruption.impact.0.timeout_minutes": 80}})) == set()
}

test_quiet_when_a_quarter_goes_at_once if judge(t.plan("ok-routine-roll")) == set()
