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
	"chain": [lib.step(c, "compute_config", $"{c.address} turns Auto Mode off, which the plan shows as an update in place")],
	"fix": "keep compute_config enabled. If this is meant, first move the pods and load balancers elsewhere, then accept the finding",
	"edits": lib.advice([lib.put(c, "compute_config.enabled", true)]),
}) if {
	some c in input.eks.clusters
	c.action == "update"
	c.before.auto_mode
	not c.after.auto_mode
}
