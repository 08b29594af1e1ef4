package eksgate.rules.two_admins_test

import data.eksgate.rules.two_admins

cluster(name, existed, levels) := {
	"id": name, "name": name, "address": "aws_eks_cluster.this",
	"before": {"exists": existed}, "after": {"exists": true},
	"principals": [{"before": {"level": before}, "after": {"level": after}} | some [before, after] in levels],
}

test_blocks_only_where_the_plan_is_at_fault if {
	clusters := [
		cluster("drops-to-one", true, [["admin", "admin"], ["admin", "limited"]]),
		cluster("new-with-one", false, [["none", "admin"]]),
		cluster("one-already", true, [["admin", "admin"]]),
		cluster("handover", true, [["admin", "admin"], ["admin", "none"], ["none", "admin"]]),
		object.union(cluster("elsewhere", true, []), {"address": ""}),
	]
	found := two_admins.deny with input.eks.clusters as clusters
	existing := {finding.cluster: finding.existing | some finding in found}
	existing == {"drops-to-one": false, "new-with-one": false, "one-already": true}
}
