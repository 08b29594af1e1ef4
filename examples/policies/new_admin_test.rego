package eksgate.rules.new_admin_test

import data.eksgate.rules.new_admin

row(cluster, principal, before, after) := {"cluster": cluster, "principal": principal, "before": before, "after": after}

test_only_a_promotion_on_production if {
	rows := [
		row("prod-eu", "role/promoted", "limited", "admin"),
		row("prod-eu", "role/admin-already", "admin", "admin"),
		row("prod-eu", "role/viewer", "none", "limited"),
		row("staging", "role/elsewhere", "none", "admin"),
	]
	found := new_admin.deny with input.eks.access as rows
	{finding.principal | some finding in found} == {"role/promoted"}
}

# A test can also start from a real plan.
test_handover_in_a_real_plan if {
	eks := eksgate.model("../../testdata/plans/ok-only-admin-handed-over/plan.json") # regal ignore:function-arg-return
	found := new_admin.deny with input.eks as eks
	{finding.principal | some finding in found} == {"arn:aws:iam::123456789012:role/sre-oncall"}
}
