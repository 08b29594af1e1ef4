# METADATA
# title: Auto Mode is turned off
# description: >-
#   The plan shows an update in place, and EKS then ends the nodes and deletes the load balancers that it runs.
# custom:
#   family: compute
#   level: error
#   supersedes:
#   - node-capacity-lost
#   - node-access-lost
#   - role-policy-detached
package eksgate.rules.auto_mode_disabled

import data.eksgate.lib

deny contains lib.on_cluster(c, c, "compute_config", {
	"msg": $"cluster {c.name} will lose the nodes and load balancers that Auto Mode runs",
	"chain": [lib.step(
		c,
		"compute_config",
		$"{c.address} turns Auto Mode off, which the plan shows as an update in place",
	)],
	"fix": concat(" ", [
		"keep compute_config enabled.",
		"If this is meant, first move the pods and load balancers elsewhere, then accept the finding",
	]),
	"edits": lib.advice([lib.put(c, "compute_config.enabled", true)]),
}) if {
	some c in input.eks.clusters
	c.action == "update"
	c.before.auto_mode
	not c.after.auto_mode
}

warn contains lib.on_cluster(c, c, "compute_config.node_pools", {
	"msg": $"cluster {c.name} will lose the nodes that Auto Mode runs in {lib.listed(removed)}",
	"outcome": concat(" ", removed),
	"chain": [lib.step(c, "compute_config.node_pools", $"{c.address} drops it, so EKS drains and ends its nodes")],
	"fix": "keep the pool, or first give its pods a NodePool and a NodeClass of your own",
}) if {
	some c in input.eks.clusters
	c.action == "update"
	[c.before.auto_mode, c.after.auto_mode] == [true, true]
	removed := {pool | some pool in c.before.node_pools; not pool in c.after.node_pools}
	count(removed) > 0
}
