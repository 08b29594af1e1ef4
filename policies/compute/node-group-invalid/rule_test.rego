package eksgate.rules.node_group_invalid_test

import data.eksgate.rules.node_group_invalid as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_minimum_above_the_ignored_size if {
	t.mention(judge(t.plan("node-group-min-above-ignored-desired")), "aws eks update-nodegroup-config")
}

test_release_of_another_minor_says_where_the_cluster_is_left if {
	found := judge(t.plan("release-version-of-previous-minor"))
	t.mention(found, "belongs to 1.32")
	t.mention(found, "has moved to 1.33")
}

test_disk_size if t.mention(judge(t.plan("disk-size-beside-launch-template")), "block_device_mappings")

test_quiet_on_what_is_not_sent if judge(t.plan("ok-upgrade-with-trailing-and-al2-groups")) == set()

test_quiet_below_the_real_size if judge(t.plan("ok-minimum-raised-below-live-size")) == set()

test_a_shutdown_behavior_is_a_warning if {
	clash := {"attribute": "", "template_attribute": "instance_initiated_shutdown_behavior"}
	found := judge(t.edited("instance-types-in-group-and-template", {"cluster": {"node_groups.0.conflicts": [clash]}}))
	t.are(found, [["warn", "", "aws_eks_node_group.gpu"]])
}

test_no_al2_image_for_a_future_version if {
	found := judge(t.edited("new-al2-group-follows-cluster", {"cluster": {"after.version": "1.99", "max_skew": 0}}))
	{f.kind | some f in found} == {"deny"}
}

test_the_command_leaves_the_limits_alone_if_the_size_is_within_them if {
	t.mention(judge(t.plan("node-group-min-above-ignored-desired")), "--scaling-config desiredSize=")
}
