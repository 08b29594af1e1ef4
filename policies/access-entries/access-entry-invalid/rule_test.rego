package eksgate.rules.access_entry_invalid_test

import data.eksgate.rules.access_entry_invalid as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_session_arn if {
	found := judge(t.plan("entry-for-session-arn"))
	t.are(found, [["deny", "assumed-role/ci-deployer/terraform", "aws_eks_access_entry.terraform"]])
	t.mention(found, "session")
}

test_reserved_group if {
	found := judge(t.plan("entry-with-system-masters"))
	t.are(found, [["deny", "role/sre-oncall", "aws_eks_access_entry.oncall"]])
	t.mention(found, "system:masters")
	t.mention(found, "AmazonEKSClusterAdminPolicy")
}

test_config_map_cluster if {
	found := judge(t.plan("entry-on-config-map-cluster"))
	t.are(found, [["deny", "", "aws_eks_access_entry.platform"]])
	t.mention(found, "API_AND_CONFIG_MAP")
}

test_entry_does_not_wait_for_the_mode if {
	eks := t.edited("ok-only-admin-handed-over", {
		"cluster": {"before.mode": "CONFIG_MAP", "after.mode": "API_AND_CONFIG_MAP"},
		"role/sre-oncall": {"grants.0.unordered": true},
	})
	found := judge(eks)
	t.are(found, [["deny", "", "aws_eks_access_entry.sre"]])
	t.mention(found, "cluster_name")
}

test_no_role_or_user if {
	eks := t.edited("ok-only-admin-handed-over", {"role/sre-oncall": {"kind": "other"}})
	found := judge(eks)
	t.are(found, [["deny", "role/sre-oncall", "aws_eks_access_entry.sre"]])
	t.mention(found, "role or user")
}

test_service_linked_role if {
	eks := t.edited(
		"ok-only-admin-handed-over",
		{"role/sre-oncall": {"name": "role/aws-service-role/eks.amazonaws.com/AWSServiceRoleForAmazonEKS"}},
	)
	found := judge(eks)
	t.are(found, [["deny", "role/sre-oncall", "aws_eks_access_entry.sre"]])
	t.mention(found, "service-linked")
}

test_sso_role_without_its_path if {
	eks := t.edited(
		"ok-only-admin-handed-over",
		{"role/sre-oncall": {"name": "role/AWSReservedSSO_Admin_3f9a1c7be2d04a58"}},
	)
	found := judge(eks)
	t.are(found, [["deny", "role/sre-oncall", "aws_eks_access_entry.sre"]])
	t.mention(found, "SSO")
}

test_wrong_path if {
	eks := t.edited("ok-only-admin-handed-over", {"role/sre-oncall": {"namesake": t.arn("role/teams/sre-oncall")}})
	found := judge(eks)
	t.are(found, [["deny", "role/sre-oncall", "aws_eks_access_entry.sre"]])
	t.mention(found, "role/teams/sre-oncall")
}

test_role_will_not_exist if {
	eks := t.edited("ok-only-admin-handed-over", {"role/sre-oncall": {"after.exists": false}})
	found := judge(eks)
	t.are(found, [["deny", "role/sre-oncall", "aws_eks_access_entry.sre"]])
	t.mention(found, "not exist")
}

test_reserved_username if {
	eks := t.edited(
		"ok-only-admin-handed-over",
		{"role/sre-oncall": {"grants.0.after.username": "eks:oncall", "grants.0.reserved.prefix": "eks:"}},
	)
	found := judge(eks)
	t.are(found, [["deny", "role/sre-oncall", "aws_eks_access_entry.sre"]])
	t.mention(found, "username")
}

test_node_type_for_a_user if {
	eks := t.edited("entry-collides-with-node-group-elsewhere", {"role/prod-node": {"kind": "user"}})
	found := judge(eks)
	t.are(found, [["deny", "role/prod-node", "aws_eks_access_entry.karpenter_node"]])
	t.mention(found, "EC2_LINUX")
}

test_node_type_for_another_account if {
	eks := t.edited("entry-collides-with-node-group-elsewhere", {"role/prod-node": {"account": "210987654321"}})
	found := judge(eks)
	t.are(found, [["deny", "role/prod-node", "aws_eks_access_entry.karpenter_node"]])
	t.mention(found, "another account")
}

test_node_type_with_groups if {
	eks := t.edited(
		"entry-collides-with-node-group-elsewhere",
		{"role/prod-node": {"grants.0.after.groups": ["workers"]}},
	)
	found := judge(eks)
	t.are(found, [["deny", "role/prod-node", "aws_eks_access_entry.karpenter_node"]])
	t.mention(found, "kubernetes_groups")
}

test_iam_policy_as_an_access_policy if {
	eks := t.edited(
		"ok-only-admin-handed-over",
		{"role/sre-oncall": {"associations.0.policy.arn": "arn:aws:iam::aws:policy/AdministratorAccess"}},
	)
	found := judge(eks)
	t.are(found, [["deny", "role/sre-oncall", "aws_eks_access_policy_association.sre"]])
	t.mention(found, "AdministratorAccess")
}

test_policy_on_a_node_entry if {
	eks := t.edited("ok-only-admin-handed-over", {"role/sre-oncall": {"grants.0.after.type": "EC2_LINUX"}})
	found := judge(eks)
	t.are(found, [["deny", "role/sre-oncall", "aws_eks_access_policy_association.sre"]])
	t.mention(found, "EC2_LINUX")
}

test_namespace_scope_without_namespaces if {
	eks := t.edited("ok-only-admin-handed-over", {"role/sre-oncall": {"associations.0.policy.scope": "namespace"}})
	found := judge(eks)
	t.are(found, [["deny", "role/sre-oncall", "aws_eks_access_policy_association.sre"]])
	t.mention(found, "namespaces")
}

test_association_without_an_entry if {
	eks := t.edited("ok-only-admin-handed-over", {"role/sre-oncall": {"grants": [], "associations.0.after": false}})
	found := judge(eks)
	t.are(found, [["deny", "role/sre-oncall", "aws_eks_access_policy_association.sre"]])
	t.mention(found, "no access entry")
}

test_groups_change_on_a_node_entry if {
	eks := t.edited("entry-collides-with-node-group-elsewhere", {"role/prod-node": {
		"grants.0.action": "update",
		"grants.0.before.groups": ["system:nodes"],
	}})
	found := judge(eks)
	t.are(found, [["deny", "role/prod-node", "aws_eks_access_entry.karpenter_node"]])
	t.mention(found, "kubernetes_groups")
}

test_quiet_on_an_association_when_an_entry_may_be_anyones if {
	eks := t.edited("ok-only-admin-handed-over", {
		"role/platform-admin": {"kind": "unknown"},
		"role/sre-oncall": {"grants": [], "associations.0.after": false},
	})
	judge(eks) == set()
}

test_quiet_on_a_second_entry_which_is_a_conflict if {
	eks := t.edited("entry-collides-with-node-group-elsewhere", {"role/prod-node": {
		"grants.0.before.status": "active",
		"grants.0.after.groups": ["system:nodes"],
	}})
	judge(eks) == set()
}

test_quiet_on_an_association_for_a_possible_creator if {
	eks := t.edited("ok-only-admin-handed-over", {
		"cluster": {"after.hidden_admin": true},
		"role/sre-oncall": {"grants": [], "associations.0.after": false},
	})
	judge(eks) == set()
}

test_quiet_on_a_standard_entry_for_another_account if {
	eks := t.edited("ok-only-admin-handed-over", {"role/sre-oncall": {"account": "210987654321"}})
	judge(eks) == set()
}

test_quiet_on_sso_and_auto_mode_entries if judge(t.plan("ok-sso-and-auto-mode-entries-added")) == set()

test_quiet_on_a_cluster_in_no_plan if judge(t.plan("ok-entries-for-cluster-elsewhere")) == set()

test_quiet_on_a_plain_node_entry if judge(t.plan("entry-collides-with-node-group-elsewhere")) == set()

test_fix_swaps_system_masters_for_the_admin_policy if {
	found := judge(t.plan("entry-with-system-masters"))
	t.mention(found, "kubernetes_groups = []")
	t.mention(found, "principal_arn = aws_eks_access_entry.oncall.principal_arn")
}

test_fix_finds_the_role_behind_the_caller if {
	t.mention(judge(t.plan("entry-for-session-arn")), "aws_iam_session_context.runner.issuer_arn")
}

test_fix_looks_up_the_role_of_a_session if {
	found := judge(t.edited(
		"entry-for-session-arn",
		{"assumed-role/ci-deployer/terraform": {"grants.0.from_caller": false}},
	))
	t.mention(found, `name = "ci-deployer"`)
	t.mention(found, "principal_arn = data.aws_iam_role.ci-deployer.arn")
}

test_a_username_needs_a_colon_before_the_session if {
	t.are(judge(t.plan("ok-capability-role-given-policy")), [["warn", "role/dev", "aws_eks_access_entry.dev"]])
	judge(t.edited("ok-capability-role-given-policy", {"role/dev": {"grants.0.reserved.bare_session": false}})) == set()
}

bare := "policy-association-without-entry"

test_an_association_makes_no_entry if {
	t.are(judge(t.plan(bare)), [["warn", "role/support", "aws_eks_access_policy_association.support"]])
}

test_quiet_where_the_entry_is_likely_elsewhere if {
	every changes in [
		{"cluster": {"address": ""}},
		{"role/support": {"runner": true}},
		{"role/support": {"name": "role/aws-service-role/eks.amazonaws.com/AWSServiceRoleForAmazonEKS"}},
	] {
		judge(t.edited(bare, changes)) == set()
	}
}

test_a_new_role_has_no_entry_elsewhere if {
	found := judge(t.edited(bare, {"role/support": {"before.exists": false, "grants": [], "associations.0.after": false}}))
	t.are(found, [["deny", "role/support", "aws_eks_access_policy_association.support"]])
}
