package eksgate.rules.access_entry_shadows_aws_auth_test

import data.eksgate.rules.access_entry_shadows_aws_auth as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_view_entry_over_an_admin_row if {
	found := judge(t.plan("view-entry-overrides-admin-row"))
	t.are(found, [["deny", "role/sre", `aws_eks_access_entry.viewer["sre"]`]])
	t.mention(found, "AmazonEKSViewPolicy")
	t.mention(found, "AmazonEKSClusterAdminPolicy")
}

test_entry_without_the_rows_group if {
	eks := t.edited("ok-admin-entry-matches-admin-row", {"role/developers": {"grants.0.after.groups": ["other"]}})
	found := judge(eks)
	t.are(found, [["deny", "role/developers", "aws_eks_access_entry.developers"]])
	t.mention(found, `kubernetes_groups = ["other", "developers"]`)
}

test_warns_when_a_policy_stands_in_for_the_group if {
	eks := t.edited("ok-admin-entry-matches-admin-row", {"role/developers": {
		"grants.0.after.groups": [],
		"grants.0.after.policies": [t.access_policy("AmazonEKSEditPolicy", [])],
	}})
	found := judge(eks)
	t.are(found, [["warn", "role/developers", "aws_eks_access_entry.developers"]])
}

test_row_shadowed_already if {
	eks := t.edited("view-entry-overrides-admin-row", {"role/sre": {
		"before.via": "entry",
		"grants.1.before.status": "shadowed",
	}})
	found := judge(eks)
	t.are(found, [["warn existing", "role/sre", `aws_eks_access_entry.viewer["sre"]`]])
	t.mention(found, "no effect")
}

test_locked_out_by_a_bare_entry_already if {
	eks := t.edited("view-entry-overrides-admin-row", {"role/sre": {
		"before.via": "entry",
		"before.level": "none",
		"after.level": "none",
		"grants.0.after.level": "none",
		"grants.1.before.status": "shadowed",
	}})
	found := judge(eks)
	t.are(found, [["deny existing", "role/sre", `aws_eks_access_entry.viewer["sre"]`]])
	t.mention(found, "locked out")
}

test_quiet_on_equal_entries if judge(t.plan("ok-admin-entry-matches-admin-row")) == set()

test_quiet_when_a_bound_group_keeps_it_admin if {
	eks := t.edited("view-entry-overrides-admin-row", {
		"cluster": {"bindings.-": t.admin_binding("leads")},
		"role/sre": {"grants.0.after.groups": ["leads"]},
	})
	judge(eks) == set()
}

test_no_second_association_of_one_policy if {
	[found.edits | some found in rule.deny] == [[]] with input.eks as t.plan("namespaced-entry-overrides-map-users-admin")
}

test_quiet_on_an_equal_entry_that_was_in_use_already if {
	judge(t.edited("ok-admin-entry-matches-admin-row", {"role/developers": {"before.via": "entry"}})) == set()
}
