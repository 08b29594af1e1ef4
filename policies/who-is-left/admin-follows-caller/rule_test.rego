package eksgate.rules.admin_follows_caller_test

import data.eksgate.rules.admin_follows_caller as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_entry_moves_to_the_planner if {
	found := judge(t.plan("admin-entry-follows-planner"))
	t.are(found, [["warn", "role/ci-deployer", "aws_eks_access_entry.terraform"]])
	t.mention(found, "role/ci-planner")
}

test_quiet_when_the_new_principal_is_named if {
	eks := t.edited("admin-entry-follows-planner", {"role/ci-planner": {"grants.0.from_caller": false}})
	judge(eks) == set()
}

test_quiet_when_the_entry_was_no_admin if {
	eks := t.edited("admin-entry-follows-planner", {"role/ci-deployer": {"grants.0.before.level": "limited"}})
	judge(eks) == set()
}

test_quiet_on_a_handover if judge(t.plan("ok-only-admin-handed-over")) == set()

test_entries_keyed_by_arn if {
	found := judge(t.plan("admin-set-keyed-by-caller-arn"))
	t.are(
		found,
		[["warn", "role/ci-deployer", `aws_eks_access_entry.admin["arn:aws:iam::123456789012:role/ci-deployer"]`]],
	)
}
