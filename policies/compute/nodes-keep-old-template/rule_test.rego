package eksgate.rules.nodes_keep_old_template_test

import data.eksgate.rules.nodes_keep_old_template as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_a_pinned_group_and_one_without_a_refresh if {
	found := judge(t.plan("ok-routine-roll"))
	t.are(found, [["note", "", "aws_autoscaling_group.lazy"], ["note", "", "aws_eks_node_group.pinned"]])
}

test_quiet_when_the_group_follows if judge(t.plan("tag-rolls-forty-nodes")) == set()
