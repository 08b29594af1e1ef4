package eksgate.rules.workload_access_lost_test

import data.eksgate.rules.workload_access_lost as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_trust_moves if {
	found := judge(t.plan("irsa-trust-moves-to-another-namespace"))
	{f.kind | some f in found} == {"deny"}
	t.mention(found, "the role trusts system:serviceaccount:billing:invoicer")
}

test_association_without_agent if {
	t.mention(judge(t.plan("association-overrides-irsa-without-agent")), "eks-pod-identity-agent")
}

test_annotation_dropped if {f.kind | some f in judge(t.plan("annotation-dropped-from-helm-values"))} == {"warn"}

test_agent_preserved if {f.kind | some f in judge(t.plan("preserved-agent-leaves-terraform"))} == {"warn"}

test_quiet_when_retired_whole if judge(t.plan("ok-two-workloads-retired-whole")) == set()

test_a_wrong_namespace_tag_is_named if {
	t.mention(judge(t.plan("pod-identity-trust-limited-to-another-namespace")), "have the role trust media")
}

test_account_renamed_under_its_association if {
	found := judge(t.plan("service-account-moves-association-stays"))
	t.are(found, [["warn", "role/shop-mailer", "aws_eks_pod_identity_association.mailer"]])
	t.mention(found, "is renamed to default/mailer")
}

test_agent_left_to_auto_mode if {
	edits := {"cluster": {"workloads.0.after.agent_only_in_auto_mode": true}}
	t.mention(judge(t.edited("preserved-agent-leaves-terraform", edits)), "other nodes will have none")
}

levels(name) := {finding.workload: finding.kind | some finding in judge(t.plan(name))}

test_service_accounts_that_only_a_trust_policy_names if {
	levels("gitops-roles-lose-their-accounts") == {
		"mail/sender": "deny", "web/front": "deny",
		"batch/*": "warn", "billing/invoicer": "warn", "kube-system/external-dns": "warn",
		"media/resizer": "warn", "orders/worker": "warn", "search/indexer": "warn",
	}
}

test_the_old_role_is_to_stay_for_its_pods if {
	t.mention(judge(t.plan("gitops-roles-lose-their-accounts")), "until its service account names role/shop-resizer")
}

test_quiet_when_they_move_too if judge(t.plan("ok-gitops-roles-change-with-their-accounts")) == set()

test_with_no_cluster_in_sight if {
	levels("iam-state-alone-renames-a-pod-role") == {"billing/invoicer": "warn", "*/*": "warn"}
}
