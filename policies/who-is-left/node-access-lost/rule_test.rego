package eksgate.rules.node_access_lost_test

import data.eksgate.rules.node_access_lost as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_karpenter_entry_removed if {
	found := judge(t.plan("karpenter-node-entry-removed"))
	t.are(found, [["deny", "role/KarpenterNodeRole-prod", "aws_eks_access_entry.karpenter_node"]])
	t.mention(found, `"EC2_LINUX"`)
}

test_managed_row_dropped if {
	found := judge(t.plan("aws-auth-update-drops-managed-node-row"))
	t.are(found, [["deny", "role/prod-node", "kubernetes_config_map_v1_data.aws_auth"]])
	t.mention(found, "aws_eks_node_group.general")
	t.mention(found, "system:bootstrappers")
}

test_entry_of_the_wrong_type if {
	found := judge(t.plan("self-managed-node-entry-wrong-type"))
	t.are(found, [["deny", "role/prod-worker", "aws_eks_access_entry.worker"]])
	t.mention(found, `type = "EC2_LINUX"`)
}

test_windows_nodes_on_a_linux_entry if {
	eks := t.edited("ok-aws-auth-deleted-every-row-has-entry", {"role/prod-worker": {
		"uses.0.windows": true,
		"uses.0.before": false,
	}})
	found := judge(eks)
	t.are(found, [["deny", "role/prod-worker", "kubernetes_config_map_v1.aws_auth"]])
	t.mention(found, `type = "EC2_WINDOWS"`)
}

test_fargate_row_gone if {
	found := judge(t.plan("stale-entry-fargate-role"))
	t.are(found, [["deny", "role/prod-fargate-pods", "aws_eks_fargate_profile.batch"]])
	t.mention(found, "FARGATE_LINUX")
}

test_new_nodes_on_a_new_cluster if {
	eks := t.edited(
		"ok-new-cluster",
		{"role/prod-cluster": {"uses": [t.use("self-managed", "aws_iam_instance_profile.new", "create")]}},
	)
	found := judge(eks)
	t.are(found, [["deny", "role/prod-cluster", "aws_iam_instance_profile.new"]])
}

test_warns_when_the_grant_may_be_out_of_sight if {
	eks := t.edited(
		"ok-no-changes",
		{"role/prod-cluster": {"uses": [t.use("self-managed", "aws_iam_instance_profile.new", "create")]}},
	)
	found := judge(eks)
	t.are(found, [["warn", "role/prod-cluster", "aws_iam_instance_profile.new"]])
	t.mention(found, "no known grant")
}

test_refused_already if {
	eks := t.edited("ok-no-changes", {
		"cluster": {"live.entries": true, "live.aws_auth": true},
		"role/prod-cluster": {"uses": [t.use("self-managed", "aws_iam_instance_profile.old", "none")]},
	})
	found := judge(eks)
	t.are(found, [["deny existing", "role/prod-cluster", "aws_iam_instance_profile.old"]])
}

test_warns_when_no_node_is_in_sight if {
	eks := t.edited("karpenter-node-entry-removed", {"role/KarpenterNodeRole-prod": {"uses": []}})
	found := judge(eks)
	t.are(found, [["warn", "role/KarpenterNodeRole-prod", "aws_eks_access_entry.karpenter_node"]])
}

test_warns_when_the_last_managed_group_of_a_shared_role_goes if {
	eks := t.edited("ok-node-row-leaves-with-its-group", {"role/prod-node": {
		"uses.0.after": false,
		"uses.-": t.use("self-managed", "aws_iam_instance_profile.shared", "none"),
	}})
	found := judge(eks)
	t.are(found, [["warn", "role/prod-node", "aws_eks_node_group.general"]])
}

test_windows_entry_turned_into_a_linux_one if {
	eks := t.edited("ok-aws-auth-deleted-every-row-has-entry", {"role/prod-worker": {
		"before.type": "EC2_WINDOWS",
		"after.type": "EC2_LINUX",
	}})
	found := judge(eks)
	t.are(found, [["deny", "role/prod-worker", "kubernetes_config_map_v1.aws_auth"]])
	t.mention(found, "EC2_WINDOWS")
}

test_new_nodes_left_out_of_a_managed_aws_auth if {
	eks := t.edited(
		"ok-aws-auth-leaver-row-removed",
		{"role/prod-cluster": {"uses": [t.use("self-managed", "aws_iam_instance_profile.new", "create")]}},
	)
	found := judge(eks)
	t.are(found, [["deny", "role/prod-cluster", "aws_iam_instance_profile.new"]])
	t.mention(found, "system:nodes")
}

test_quiet_when_a_principal_is_unknown if {
	eks := t.edited("ok-new-cluster", {
		"role/prod-cluster": {"uses": [t.use("self-managed", "aws_iam_instance_profile.new", "create")]},
		"role/ops": {"kind": "unknown"},
	})
	judge(eks) == set()
}

test_quiet_on_nodes_that_are_admins_too if {
	eks := t.edited("ok-aws-auth-deleted-every-row-has-entry", {"role/prod-worker": {
		"after.level": "admin",
		"after.groups": ["system:masters", "system:nodes"],
	}})
	judge(eks) == set()
}

test_quiet_on_a_role_that_has_served_two_kinds_of_node if {
	eks := t.edited(
		"ok-aws-auth-deleted-every-row-has-entry",
		{"role/prod-worker": {"uses.-": t.use("fargate", "aws_eks_fargate_profile.batch", "none")}},
	)
	judge(eks) == set()
}

test_quiet_when_the_nodes_leave_too if judge(t.plan("ok-karpenter-retired")) == set()

test_quiet_when_a_row_leaves_with_its_group if judge(t.plan("ok-node-row-leaves-with-its-group")) == set()

test_quiet_when_an_entry_covers_the_row if judge(t.plan("ok-aws-auth-deleted-every-row-has-entry")) == set()

test_quiet_on_auto_mode if judge(t.plan("ok-sso-and-auto-mode-entries-added")) == set()

test_quiet_when_the_rows_are_unknown if judge(t.plan("ok-first-apply-patch-after-node-group")) == set()

test_warns_of_nodes_left_out_of_aws_auth_where_an_entry_may_admit_them if {
	eks := t.edited("ok-aws-auth-leaver-row-removed", {
		"cluster": {"after.mode": "API_AND_CONFIG_MAP"},
		"role/prod-cluster": {"uses": [t.use("self-managed", "aws_iam_instance_profile.new", "create")]},
	})
	t.are(judge(eks), [["warn", "role/prod-cluster", "aws_iam_instance_profile.new"]])
}
