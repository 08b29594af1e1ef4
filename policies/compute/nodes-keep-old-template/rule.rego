# METADATA
# title: Running nodes do not follow their template
# description: >-
#   A launch template changes, and nothing replaces the nodes that were launched from it.
# custom:
#   family: compute
#   level: note
package eksgate.rules.nodes_keep_old_template

import data.eksgate.lib

note contains lib.on_cluster(c, group, "launch_template", {
	"msg": $"the running nodes of group {group.name} on cluster {c.name} stay as they are, though {group.cause}",
	"chain": [
		lib.step({"plan": group.plan, "address": group.cause_address}, group.cause_attribute, group.cause),
		lib.step(group, "launch_template", $"{group.address} {outlook[group.kind].reason}"),
	],
	"fix": outlook[group.kind].fix,
}) if {
	some c in input.eks.clusters
	some group in c.disruption.laggards
}

outlook := {
	"node-group": {
		"reason": "keeps the version of the template that it has, for new nodes too",
		"fix": "if the change is meant for this group, give it the template's latest_version",
	},
	"self-managed": {
		"reason": "starts no instance refresh, so at most the nodes that it launches later get the change",
		"fix": "to replace them now, add an instance_refresh block, and name the template's latest_version",
	},
}
