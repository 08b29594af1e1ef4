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

warn contains finding(c, writer, "overwrites rows that the plan cannot show", "") if {
	some [c, writer] in takeovers
	not rows_in_sight(c, writer)
}

warn contains finding(c, writer, $"erases the rows of {lib.listed(erased)}", lib.extent(erased)) if {
	some [c, writer] in takeovers
	rows_in_sight(c, writer)
	erased := [p.name | some p in c.principals; p.before.via == "aws-auth"; p.after.via == "none"]
	count(erased) > 0
}

# Whether EKS has made their entries by the time that the rows go, the plan cannot say.
warn contains finding(c, writer, effect, lib.extent(dropped)) if {
	some [c, writer] in takeovers
	rows_in_sight(c, writer)
	[c.before.mode, c.after.mode] == ["CONFIG_MAP", "API_AND_CONFIG_MAP"]
	dropped := [p.name |
		some p in c.principals
		p.before.via == "aws-auth"
		lib.grant(p, "aws-auth").after.status == "absent"
	]
	count(dropped) > 0
	effect := $"drops the rows of {lib.listed(dropped)} in the apply that turns access entries on"
}

rows_in_sight(c, _) if c.live.aws_auth

# The resource that it takes over from is still in the state.
rows_in_sight(c, writer) if {
	held := {key | some other in c.aws_auth; some key in other.before.keys}
	every key in writer.after.keys {
		key in held
	}
}

finding(c, writer, effect, outcome) := lib.on_cluster(c, writer, "data", {
	"msg": $"{writer.address} takes over aws-auth on cluster {c.name}, and {effect}",
	"outcome": outcome,
	"chain": array.concat(
		[lib.step(writer, "data", $"{writer.address} writes {lib.listed(writer.after.keys)} whole{conflict(writer)}")],
		[lib.live_step("aws-auth holds those rows today") | c.live.aws_auth],
	),
	"fix": fix(c, writer),
})

fix(c, writer) := "carry over the rows that are still needed" if {
	rows_in_sight(c, writer)
} else := "compare its rows with kubectl -n kube-system get configmap aws-auth -o yaml, or run with --live"

conflict(writer) := ", and without force it fails if another manager owns them" if {
	writer.writes == "data"
	not writer.force
} else := ""
