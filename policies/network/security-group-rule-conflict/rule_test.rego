package eksgate.rules.security_group_rule_conflict_test

import data.eksgate.rules.security_group_rule_conflict as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_last_inline_block_stays_in_force if {
	found := judge(t.plan("inline-rule-rewritten-as-resource"))
	t.are(found, [["deny", "", "aws_vpc_security_group_ingress_rule.api_from_vpc"]])
}

test_rekeyed_rule_races_its_delete if {
	{finding.kind | some finding in judge(t.plan("private-api-rule-rekeyed"))} == {"warn"}
}

test_quiet_on_a_replacement if judge(t.plan("only-api-rule-replaced")) == set()

test_a_rule_that_eks_may_have_made if {
	found := judge(t.edited("inline-rule-rewritten-as-resource", {"cluster": {"rule_conflicts.0.presumed": true}}))
	t.are(found, [["warn", "", "aws_vpc_security_group_ingress_rule.api_from_vpc"]])
}

test_an_exclusive_list_is_told_to_name_the_rule if {
	found := judge(t.edited("inline-rule-added-beside-standalone-ones", {"cluster": {"rule_conflicts.0.exclusive": true}}))
	t.mention(found, "add the rule's ID to ingress_rule_ids")
}

test_every_erased_rule_is_named_and_fingerprinted if {
	name := "inline-rule-added-beside-standalone-ones"
	another := object.union(
		t.plan(name).clusters[0].rule_conflicts[0],
		{"other": {"address": "aws_security_group_rule.another"}},
	)
	some finding in judge(t.edited(name, {"cluster": {"rule_conflicts.-": another}}))
	contains(finding.msg, "aws_security_group_rule.another")
	contains(finding.outcome, "aws_security_group_rule.another")
}
