package eksgate.rules.namespace_scoped_test

import data.eksgate.rules.namespace_scoped

principal(name, level, scope) := {"arn": name, "name": name, "after": {"level": level}, "associations": [{
	"plan": "plan.json", "address": "aws_eks_access_policy_association.this", "before": false, "after": true,
	"policy": {"name": "AmazonEKSEditPolicy", "scope": scope},
}]}

test_only_a_team_with_the_whole_cluster if {
	cluster := {"id": "prod", "name": "prod", "principals": [
		principal("role/team-web", "limited", "cluster"),
		principal("role/team-search", "limited", "namespace"),
		principal("role/platform-admin", "admin", "cluster"),
		principal("role/auto-node", "node", "cluster"),
	]}
	found := namespace_scoped.deny with input.eks.clusters as [cluster]
	{finding.principal | some finding in found} == {"role/team-web"}
}
