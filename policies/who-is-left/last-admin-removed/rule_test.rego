package eksgate.rules.last_admin_removed_test

import data.eksgate.rules.last_admin_removed as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_last_entry_removed if {
	found := judge(t.plan("last-visible-admin-removed"))
	t.are(found, [["deny", "role/platform-admin", "aws_eks_access_entry.platform"]])
	t.mention(found, "no admin")
}

test_policy_weakened if {
	found := judge(t.plan("last-admin-given-weaker-policy"))
	t.are(found, [["deny", "role/platform-admin", "aws_eks_access_policy_association.platform"]])
	t.mention(found, "AmazonEKSAdminPolicy")
}

test_last_row_removed if {
	found := judge(t.plan("aws-auth-update-leaves-no-admin"))
	t.are(found, [["deny", "role/ci-deployer", "kubernetes_config_map_v1.aws_auth"]])
}

test_warns_when_the_creator_may_remain if {
	found := judge(t.plan("last-admin-removed-creator-may-remain"))
	t.are(found, [["warn", "", "aws_eks_access_entry.platform"]])
	t.mention(found, "creator")
	t.mention(found, "role/platform-admin")
}

test_policy_removed_from_an_entry_that_stays if {
	eks := t.edited("last-visible-admin-removed", {"role/platform-admin": {"after.via": "entry"}})
	found := judge(eks)
	t.are(found, [["deny", "role/platform-admin", "aws_eks_access_policy_association.platform"]])
	t.mention(found, "AmazonEKSClusterAdminPolicy")
}

test_role_deleted if {
	eks := t.edited("last-visible-admin-removed", {"role/platform-admin": {"after.exists": false}})
	found := judge(eks)
	t.are(found, [["deny", "role/platform-admin", "aws_eks_access_entry.platform"]])
	t.mention(found, "deleted")
}

test_quiet_when_a_bound_user_is_admin if {
	eks := t.edited("last-visible-admin-removed", {
		"cluster": {"bindings": [t.admin_binding("leads")], "bindings.0.users": ["lead"]},
		"role/developers": {"after.username": "lead"},
	})
	judge(eks) == set()
}

test_quiet_when_a_bound_group_is_admin if {
	eks := t.edited("last-visible-admin-removed", {
		"cluster": {"bindings.-": t.admin_binding("leads")},
		"role/developers": {"after.groups": ["leads"]},
	})
	judge(eks) == set()
}

test_quiet_when_a_grant_of_unknown_level_remains if {
	eks := t.edited("last-visible-admin-removed", {"role/developers": {"after.level": "unknown"}})
	judge(eks) == set()
}

test_quiet_when_another_admin_remains if judge(t.plan("ok-one-admin-offboarded")) == set()

test_quiet_on_a_handover if judge(t.plan("ok-only-admin-handed-over")) == set()

test_quiet_with_an_admin_in_another_state if judge(t.plans("ok-units-admin-remains-in-another-state")) == set()

test_quiet_when_none_was_in_sight if judge(t.plan("ok-entries-for-cluster-elsewhere")) == set()

test_fix_takes_over_the_entry_and_its_policy if {
	found := judge(t.plan("last-visible-admin-removed"))
	t.mention(found, "from = aws_eks_access_entry.platform\n")
	t.mention(found, "from = aws_eks_access_policy_association.platform\n")
}

test_fix_puts_the_policy_back if {
	found := judge(t.plan("last-admin-given-weaker-policy"))
	t.mention(found, "# in aws_eks_access_policy_association.platform\npolicy_arn")
	t.mention(found, "AmazonEKSClusterAdminPolicy")
}
