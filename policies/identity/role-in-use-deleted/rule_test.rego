package eksgate.rules.role_in_use_deleted_test

import data.eksgate.rules.role_in_use_deleted as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_cluster_role if {
	found := judge(t.plan("cluster-role-deleted-arn-kept"))
	t.are(found, [["deny", "role/prod-cluster", "aws_eks_cluster.this"]])
	t.mention(found, "from = aws_iam_role.cluster")
	t.mention(found, "from = aws_iam_role_policy_attachment.cluster")
}

test_node_role_renamed_in_another_state if {
	found := judge(t.plans("units-node-role-renamed-in-another-state"))
	t.are(found, [["deny", "role/nodes", "aws_eks_node_group.general"]])
	t.mention(found, "replaced by")
}

test_role_missing_already if {
	eks := t.edited("cluster-role-deleted-arn-kept", {"role/prod-cluster": {
		"action": "none",
		"before.exists": false,
	}})
	found := judge(eks)
	t.are(found, [["deny existing", "role/prod-cluster", "aws_eks_cluster.this"]])
	t.mention(found, "does not exist")
}

test_warns_of_a_dangling_entry if {
	eks := t.edited("stale-entry-literal-arn", {"role/ops": {"action": "delete", "after.exists": false}})
	found := judge(eks)
	t.are(found, [["warn", "role/ops", "aws_eks_access_entry.ops"]])
	t.mention(found, "remove its access entry")
}

test_dangling_entry_is_pointed_at_the_successor if {
	eks := t.edited("stale-entry-literal-arn", {"role/ops": {
		"action": "delete",
		"after.exists": false,
		"successor": t.arn("role/sre"),
	}})
	found := judge(eks)
	t.are(found, [["warn", "role/ops", "aws_eks_access_entry.ops"]])
	t.mention(found, "role/sre")
}

test_warns_of_a_dangling_row if {
	eks := t.edited("ok-aws-auth-leaver-row-removed", {"role/ops": {"action": "delete", "after.exists": false}})
	found := judge(eks)
	t.are(found, [["warn", "role/ops", "kubernetes_config_map_v1.aws_auth"]])
}

test_quiet_on_a_row_whose_role_changes_its_path if {
	eks := t.edited("ok-aws-auth-leaver-row-removed", {"role/ops": {
		"action": "delete",
		"after.exists": false,
		"namesake": t.arn("role/humans/ops"),
	}})
	judge(eks) == set()
}

test_quiet_when_the_role_is_forgotten if judge(t.plan("ok-cluster-role-forgotten")) == set()

test_quiet_when_its_users_leave_too if judge(t.plan("ok-karpenter-retired")) == set()

test_quiet_when_the_node_group_follows_the_new_role if judge(t.plan("ok-node-role-name-prefix")) == set()

test_quiet_when_the_cluster_goes_too if judge(t.plan("cluster-dropped-from-for-each")) == set()
