package eksgate.rules.pod_metadata_blocked_test

import data.eksgate.rules.pod_metadata_blocked as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_al2023_cuts_the_driver_off if {
	t.mention(judge(t.plan("al2023-group-cuts-ebs-driver-from-node-role")), "aws-ebs-csi-driver")
}

test_a_note_without_workloads if {f.kind | some f in judge(t.plan("node-hop-limit-lowered"))} == {"note"}

# What is in sight says nothing of the pods that are not.
test_still_a_note_when_all_in_sight_have_roles if {
	{f.kind | some f in judge(t.plan("ok-hop-limit-lowered-addons-have-roles"))} == {"note"}
}

test_quiet_while_tokens_are_optional if {
	judge(t.edited("node-hop-limit-lowered", {"cluster": {"node_groups.0.after.tokens_optional": true}})) == set()
}
