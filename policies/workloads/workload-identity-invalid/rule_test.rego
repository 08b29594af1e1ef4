package eksgate.rules.workload_identity_invalid_test

import data.eksgate.rules.workload_identity_invalid as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_wildcard_under_string_equals if t.mention(judge(t.plan("new-cluster-wildcard-under-string-equals")), "StringLike")

test_no_tag_session if t.mention(judge(t.plan("pod-identity-trust-lacks-tag-session")), "sts:TagSession")

test_only_the_namespace_on_fargate if count(judge(t.plan("pod-identity-in-fargate-namespace"))) == 1

test_quiet_on_unknown_trust if judge(t.plan("ok-new-cluster-trust-unknown-until-apply")) == set()

test_agent_only_in_auto_mode if {
	edits := {"cluster": {"workloads.1.after.agent_in_doubt": true, "workloads.1.after.agent_only_in_auto_mode": true}}
	t.mention(judge(t.edited("pod-identity-in-fargate-namespace", edits)), "only the nodes of Auto Mode")
}

test_a_subject_that_can_never_match if {
	found := judge(t.plan("gitops-roles-lose-their-accounts"))
	t.are(found, [["deny", "role/shop-fresh", `aws_iam_role.app["fresh"]`]])
	t.mention(found, "use StringLike")
}

test_a_warning_if_the_role_serves_others if {
	eks := t.plan("gitops-roles-lose-their-accounts")
	dead := [w | some w in eks.clusters[0].workloads; w.namespace == "reports"][0]
	changes := {"cluster": {"workloads": [object.union(dead, {"presumption": {"admits_nobody": false}})]}}
	{finding.kind | some finding in judge(t.edited("gitops-roles-lose-their-accounts", changes))} == {"warn"}
}
