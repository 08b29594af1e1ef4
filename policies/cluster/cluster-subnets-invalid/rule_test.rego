package eksgate.rules.cluster_subnets_invalid_test

import data.eksgate.rules.cluster_subnets_invalid as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_a_third_zone if {
	zones := ["us-east-1a", "us-east-1b", "us-east-1c"]
	t.mention(
		judge(t.edited("ok-cluster-subnets-swapped-within-zones", {"cluster": {"after.zones": zones}})),
		"us-east-1c",
	)
}

test_one_subnet if count(judge(t.edited("ok-new-cluster", {"cluster": {"after.subnet_count": 1}}))) == 1

test_quiet_within_the_zones if judge(t.plan("ok-cluster-subnets-swapped-within-zones")) == set()

test_quiet_when_a_replacement_moves_to_other_zones if {
	eks := t.edited("ok-cluster-subnets-swapped-within-zones", {"cluster": {
		"action": "replace",
		"after.zones": ["us-east-1a", "us-east-1c"],
	}})
	judge(eks) == set()
}
