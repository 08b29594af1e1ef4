# METADATA
# title: aws-auth leaves the state while the cluster reads it
# description: >-
#   The rows stay in the cluster and keep working, but nothing manages them any more.
# custom:
#   family: aws-auth
#   level: warning
package eksgate.rules.aws_auth_forgotten

import data.eksgate.lib

warn contains lib.on_cluster(c, writer, "", {
	"msg": $"aws-auth of cluster {c.name} leaves the state while the cluster still reads it",
	"chain": array.concat(
		[lib.step(writer, "", $"{writer.address} is removed from the state, and its rows stay in the cluster")],
		[lib.step(c, "", $"{lib.listed(dependents)} will depend on rows that this resource no longer manages") |
			count(dependents) > 0
		],
	),
	"fix": "move everyone to access entries with eksgate migrate, then switch to API mode",
}) if {
	some c in input.eks.clusters
	some writer in c.aws_auth
	writer.action == "forget"
	c.after.mode != "API"
	not handed_over(c, writer)
	dependents := [p.name | some p in c.principals; p.after.via == "aws-auth"]
}

# Another resource goes on managing the rows, as on the way from module 19 to 20.
handed_over(c, writer) if {
	some other in c.aws_auth
	other.address != ""
	other.action != "forget"
	some key in other.after.keys
	key in writer.before.keys
}
