# METADATA
# title: A roll of nodes outlasts Terraform's timeout
# description: >-
#   Even by the low estimate, EKS needs longer to replace a group's nodes than Terraform will wait.
# custom:
#   family: compute
#   level: warning
package eksgate.rules.roll_outlasts_timeout

import data.eksgate.lib

warn contains lib.on_cluster(c, row, "timeouts", {
	"msg": concat(" ", [
		$"Terraform gives up on node group {row.name} of cluster {c.name} after {row.timeout_minutes} minutes,",
		$"and its {row.nodes} nodes take {row.minutes[0]} to {row.minutes[1]} to replace",
	]),
	"chain": [
		lib.step({"plan": row.plan, "address": row.cause_address}, row.cause_attribute, row.cause),
		lib.step(row, "update_config", $"EKS replaces the nodes of {row.address}, {row.at_once} at a time"),
		lib.step(row, "timeouts", "the apply fails at the timeout and skips what waits for the group, while EKS goes on"),
	],
	"fix": "raise the timeout, and make sure that the job and its credentials last as long",
	"edits": [lib.put(row, "timeouts.update", $"{ceil(row.minutes[1] / 60)}h")],
}) if {
	some c in input.eks.clusters
	some row in c.disruption.impact
	row.effect == "roll"
	row.awaited
	row.minutes[0] > row.timeout_minutes
}
