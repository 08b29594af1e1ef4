# METADATA
# title: The authentication mode takes a one-way step
# description: >-
#   Neither step can be undone, and the step to API locks out everyone who has only a row in aws-auth.
# custom:
#   family: authentication-mode
#   level: warning
#   supersedes:
#   - last-admin-removed
#   - runner-locked-out
#   - node-access-lost
#   - aws-auth-deleted
package eksgate.rules.auth_mode_switch

import data.eksgate.lib

harmed contains [c, p] if {
	some c in input.eks.clusters
	c.after.mode == "API"
	lib.mode_distance(c) == 1
	some p in c.principals
	p.before.via == "aws-auth"
	lib.remains(p)
	not dropped_on_purpose(lib.grant(p, "aws-auth"))
	lib.weaker(c, p.before, p.after)
}

# A row that is dropped in favour of an entry is no offboarding.
harmed contains [c, p] if {
	some c in input.eks.clusters
	c.after.mode == "API"
	lib.mode_distance(c) == 1
	some p in c.principals
	[p.before.via, p.after.via] == ["aws-auth", "entry"]
	lib.weaker(c, p.before, p.after)
}

dropped_on_purpose(row) if [row.action, row.after.status] == ["update", "absent"]

deny contains lib.on_principal(c, p, c, "access_config.authentication_mode", {
	"msg": $"{p.name} {lib.fate(p)} cluster {c.name}",
	"outcome": lib.demotion(p),
	"chain": [
		lib.mode_step(c),
		lib.step(row, "data", $"{lib.grant_label(row)} gives it {lib.rights_text(p.before)}, and is ignored from then on"),
		entry_step(c, p),
	],
	"fix": "give it an equal access entry before the switch, which cannot be undone. eksgate migrate writes them all",
	"edits": remedy(c, p),
}) if {
	some [c, p] in harmed
	row := lib.grant(p, "aws-auth")
}

warn contains lib.on_cluster(c, c, "access_config.authentication_mode", {
	"msg": $"cluster {c.name} moves to {c.after.mode} mode, and cannot move back",
	"chain": array.concat([lib.mode_step(c)], lib.if_surveyed(c, "no row of aws-auth is stranded by it")),
	"fix": advice(c),
}) if {
	some c in input.eks.clusters
	lib.mode_distance(c) == 1
	not c.id in {cluster.id | some [cluster, _] in harmed}
}

entry_step(c, p) := lib.step(entry, "", $"{lib.grant_label(entry)} gives it {lib.rights_text(p.after)}") if {
	p.after.via == "entry"
	entry := lib.grant(p, "entry")
} else := lib.live_step("it has no working access entry") if {
	c.live.entries
} else := lib.step({"plan": "", "address": ""}, "", "it has no working access entry")

remedy(c, p) := lib.top_up(c, lib.grant(p, "entry"), p.before) if p.after.via == "entry"

else := lib.new_entry(c, p, p.before)

advice(c) := "aws-auth keeps working. Next, run eksgate migrate to write an entry for each of its rows" if {
	c.after.mode != "API"
} else := "every row in the live aws-auth has an entry, so only make sure that the step is wanted" if {
	c.live.aws_auth
	c.live.entries
} else := "the live read left out aws-auth or the entries: compare them before taking this step" if {
	c.live.status != ""
} else := "rows that were added to aws-auth by hand are in no plan: check with --live, or run eksgate migrate --live"
