# METADATA
# title: A new resource takes over aws-auth
# description: >-
#   Each key of aws-auth is one string, so a new writer erases the rows that are there, which no plan shows.
# custom:
#   family: aws-auth
#   level: warning
package eksgate.rules.aws_auth_overwritten

import data.eksgate.lib

takeovers contains [c, writer] if {
	some c in input.eks.clusters
	some writer in c.aws_auth
	writer.action == "create"
	writer.writes != "script"
	writer.method != "create"
	c.action != "create"
	c.after.mode != "API"
}

warn contains finding(c, writer, "overwrites rows that the plan cannot show") if {
	some [c, writer] in takeovers
	not c.live.aws_auth
}

warn contains object.union(found, {"chain": array.concat(found.chain, [lib.live_step("aws-auth holds those rows today")])}) if {
	some [c, writer] in takeovers
	c.live.aws_auth
	erased := [p.name | some p in c.principals; p.before.via == "aws-auth"; p.after.via == "none"]
	count(erased) > 0
	found := finding(c, writer, $"erases the rows of {lib.listed(erased)}")
}

finding(c, writer, effect) := lib.on_cluster(c, writer, "data", {
	"msg": $"{writer.address} takes over aws-auth on cluster {c.name}, and {effect}",
	"chain": [lib.step(writer, "data", $"{writer.address} writes {lib.listed(writer.after.keys)} whole{conflict(writer)}")],
	"fix": "compare its rows with kubectl -n kube-system get configmap aws-auth -o yaml, or run with --live",
})

conflict(writer) := ", and without force it fails if another manager owns them" if {
	writer.writes == "data"
	not writer.force
} else := ""
