# METADATA
# title: EKS will refuse the cluster's subnets
# description: >-
#   A cluster needs subnets in two availability zones or more, and can never change its set of zones.
# custom:
#   family: cluster
#   level: error
package eksgate.rules.cluster_subnets_invalid

import data.eksgate.lib

deny contains finding(c, problem) if {
	some c in input.eks.clusters
	c.action in {"create", "replace", "update"}
	problem := fault(c)
}

fault(c) := {
	"why": $"moves from the zones {lib.listed(c.before.zones)} to {lib.listed(c.after.zones)}",
	"fix": $"give the cluster subnets in exactly {lib.listed(c.before.zones)}. Node groups may use any zone",
} if {
	c.action == "update"
	c.before.all_zones
	changes_zones(c)
} else := {"why": "has subnets in one zone only", "fix": "give it subnets in at least two availability zones"} if {
	has_one_zone(c.after)
	not has_one_zone(c.before)
}

changes_zones(c) if {
	some zone in c.after.zones
	not zone in c.before.zones
}

changes_zones(c) if {
	c.after.all_zones
	c.after.zones != c.before.zones
}

has_one_zone(state) if state.subnet_count == 1

has_one_zone(state) if [state.all_zones, count(state.zones)] == [true, 1]

finding(c, problem) := lib.on_cluster(c, c, "vpc_config.subnet_ids", {
	"msg": $"the apply will stop: EKS will refuse the subnets of cluster {c.name}",
	"chain": array.concat(
		[lib.step(c, "vpc_config.subnet_ids", $"{c.address} {problem.why}")],
		[lib.step(c, "version", "the version is sent before the subnets, so the upgrade will be done by then") |
			"version" in c.changes
		],
	),
	"fix": problem.fix,
})
