# METADATA
# title: Fargate profiles change their route into the cluster
# description: >-
#   Fargate pods have been reported to stop launching after the mode changes or their row leaves aws-auth.
# custom:
#   family: authentication-mode
#   level: warning
package eksgate.rules.fargate_auth_migration

import data.eksgate.lib

warn contains lib.on_principal(c, p, profile, "", {
	"msg": $"Fargate profile {profile.name} on cluster {c.name} may stop launching pods",
	"chain": [
		change,
		lib.step(profile, "", $"{lib.use_label(profile)} then rests on the entry that EKS makes for {p.name}"),
	],
	"fix": concat(" ", [
		concat(" ", [
			"after the apply, check aws eks describe-access-entry --cluster-name",
			$"{lib.shell(c.name)} --principal-arn {lib.shell(p.arn)}",
		]),
		"and start one pod. If it stays Pending, restore the row in aws-auth or recreate the profile",
	]),
}) if {
	some c in input.eks.clusters
	some p in c.principals
	some profile in p.uses
	profile.kind == "fargate"
	[profile.before, profile.after] == [true, true]
	not profile.action in lib.adds
	p.after.via == "entry"
	change := cause(c, p)
}

cause(c, p) := lib.mode_step(c) if {
	lib.mode_distance(c) == 1
} else := lib.step(row, "data", $"{row.address} drops the row of {p.name}") if {
	c.after.mode != "API"
	row := lib.grant(p, "aws-auth")
	row.before.status != "absent"
	row.after.status == "absent"
}
