package eksgate.rules.no_iam_users_test

import data.eksgate.rules.no_iam_users

principal(name, kind, before, after) := {
	"arn": name, "name": name, "kind": kind,
	"before": {"via": before}, "after": {"via": after},
}

test_only_users_who_have_access_afterwards if {
	cluster := {"id": "prod", "name": "prod", "principals": [
		principal("user/new", "user", "none", "entry"),
		principal("user/old", "user", "aws-auth", "aws-auth"),
		principal("user/leaver", "user", "entry", "none"),
		principal("role/ops", "role", "none", "entry"),
	]}
	found := no_iam_users.deny with input.eks.clusters as [cluster]
	{finding.principal: finding.existing | some finding in found} == {"user/new": false, "user/old": true}
}
