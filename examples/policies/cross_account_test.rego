package eksgate.rules.cross_account_test

import data.eksgate.rules.cross_account

principal(name, account) := {
	"arn": name, "name": name, "account": account,
	"before": {"via": "none"}, "after": {"via": "entry"},
}

cluster(account) := {"id": "prod", "name": "prod", "account": account, "principals": [
	principal("role/own", "123456789012"),
	principal("role/trusted", "111122223333"),
	principal("role/unrevealed", "*"),
	principal("role/vendor", "444455556666"),
]}

test_only_an_untrusted_account if {
	found := cross_account.deny with input.eks.clusters as [cluster("123456789012")]
	{finding.principal | some finding in found} == {"role/vendor"}
}

test_quiet_when_the_account_of_the_cluster_is_unknown if {
	cross_account.deny == set() with input.eks.clusters as [cluster("")]
}
