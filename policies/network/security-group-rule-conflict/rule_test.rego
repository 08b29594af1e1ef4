package eksgate.rules.security_group_rule_conflict_test

import data.eksgate.rules.security_group_rule_conflict as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_last_inline_block_stays_in_force if {
	found := judge(t.plan("inline-rule-rewritten-as-resource"))
	t.are(found, [["deny", "", "aws_vpc_security_group_ingress_rule.api_from_vpc"]])
}

test_rekeyed_rule_races_its_delete if {finding.kind | some finding in judge(t.plan("private-api-rule-rekeyed"))} == {"warn"}

test_quiet_on_a_replacement if judge(t.plan("only-api-rule-replaced")) == set()
