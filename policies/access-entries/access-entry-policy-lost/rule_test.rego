package eksgate.rules.access_entry_policy_lost_test

import data.eksgate.rules.access_entry_policy_lost as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_entry_replaced_alone if {
	found := judge(t.plan("entry-replaced-policy-stays"))
	t.are(found, [["deny", "role/developers", "aws_eks_access_policy_association.developers"]])
	t.mention(found, "replace_triggered_by")
	t.mention(found, "-replace=aws_eks_access_policy_association.developers")
}

test_entry_at_a_new_address if {
	eks := t.edited(
		"entry-replaced-policy-stays",
		{"role/developers": {"grants.0.resources": t.readdressed("aws_eks_access_entry")}},
	)
	found := judge(eks)
	t.are(found, [["deny", "role/developers", "aws_eks_access_policy_association.developers"]])
	t.mention(found, "from = aws_eks_access_entry.old")
}

test_association_replaced_create_first if {
	eks := t.edited("ok-no-changes", {"role/ops": {
		"associations.0.action": "replace",
		"associations.0.create_first": true,
		"associations.0.after": false,
	}})
	found := judge(eks)
	t.are(found, [["deny", "role/ops", "aws_eks_access_policy_association.ops"]])
	t.mention(found, "AmazonEKSClusterAdminPolicy")
	t.mention(found, "create_before_destroy")
}

test_warns_of_an_association_at_a_new_address if {
	eks := t.edited("ok-no-changes", {"role/ops": {
		"associations.0.action": "replace",
		"associations.0.resources": t.readdressed("aws_eks_access_policy_association"),
	}})
	found := judge(eks)
	t.are(found, [["warn", "role/ops", "aws_eks_access_policy_association.new"]])
	t.mention(found, "moved {")
}

test_policy_that_no_resource_declares if {
	eks := t.edited("entry-replaced-policy-stays", {"role/developers": {"associations.0.address": ""}})
	found := judge(eks)
	t.are(found, [["deny", "role/developers", ""]])
	t.mention(found, "declare")
}

test_quiet_when_both_are_recreated if judge(t.plan("ok-entry-recreated-with-role")) == set()

test_quiet_when_both_are_moved if judge(t.plan("ok-entries-rekeyed-with-moved")) == set()

test_quiet_when_the_policy_is_removed_on_purpose if {
	eks := t.edited("entry-replaced-policy-stays", {"role/developers": {"associations.0.action": "delete"}})
	judge(eks) == set()
}
