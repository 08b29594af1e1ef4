package eksgate.rules.version_step_illegal_test

import data.eksgate.rules.version_step_illegal as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_skipped_versions_are_listed if {
	found := judge(t.plan("cluster-version-skips-minors"))
	count(found) == 1
	t.mention(found, "1.31, then 1.32")
}

test_one_step_down_is_a_warning if {
	{f.kind | some f in judge(t.plan("control-plane-one-minor-down"))} == {"warn"}
}

test_insights_stop_a_rollback if {
	insight := {"name": "Add-ons", "category": "ROLLBACK_READINESS", "status": "ERROR", "version": "", "reason": "too new"}
	found := judge(t.edited("control-plane-one-minor-down", {"cluster": {"live.insights": [insight]}}))
	{f.kind | some f in found} == {"deny"}
	t.mention(found, "too new")
}

test_nodes_left_behind if {
	found := judge(t.plan("upgrade-leaves-nodes-four-minors-behind"))
	{f.kind | some f in found} == {"deny"}
	t.mention(found, "licensed at 1.29 is 4 minor versions behind")
}

test_the_skew_binds_a_future_version if {
	found := judge(t.edited(
		"upgrade-leaves-nodes-four-minors-behind",
		{"cluster": {"before.version": "1.98", "after.version": "1.99"}},
	))
	{f.kind | some f in found} == {"deny"}
}

test_quiet_at_three_behind if judge(t.plan("ok-upgrade-with-trailing-and-al2-groups")) == set()

test_a_jump_lists_what_must_move_at_each_step if {
	found := judge(t.edited("upgrade-leaves-components-behind", {"cluster": {"after.version": "1.36"}}))
	[step.text | some finding in found; some step in array.slice(finding.chain, 1, 9)] == [
		"for 1.33, move first Karpenter to 1.5, first kube-proxy to 1.32, then the cluster autoscaler to 1.33",
		"for 1.34, move first Karpenter to 1.6, then the cluster autoscaler to 1.34",
		"for 1.35, move first Karpenter to 1.9, then the cluster autoscaler to 1.35",
		concat(" ", [
			"for 1.36, move first Karpenter to 1.13, first node group general to 1.35,",
			"first kube-proxy to 1.35, then the cluster autoscaler to 1.36",
		]),
	]
}
