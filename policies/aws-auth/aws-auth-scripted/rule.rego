# METADATA
# title: A script edits aws-auth
# description: >-
#   A provisioner or a job changes aws-auth where no plan can see it.
# custom:
#   family: aws-auth
#   level: warning
package eksgate.rules.aws_auth_scripted

import data.eksgate.lib

warn contains lib.on_cluster(c, writer, "", {
	"msg": $"{writer.address} edits aws-auth of cluster {c.name}, and the plan cannot show who gains or loses",
	"chain": [lib.step(writer, "", $"{writer.address} {lib.done[writer.action]}, which runs its script")],
	"fix": "use access entries, or kubernetes_config_map_v1_data, whose rows a plan shows",
}) if {
	some c in input.eks.clusters
	some writer in c.aws_auth
	writer.writes == "script"
	c.after.mode != "API"
}
