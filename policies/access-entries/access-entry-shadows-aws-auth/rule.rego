# METADATA
# title: A new access entry overrides a stronger aws-auth row
# description: >-
#   An entry takes precedence over aws-auth, so one with fewer rights demotes its principal.
# custom:
#   family: access-entries
#   level: error
#   supersedes:
#   - last-admin-removed
#   - runner-locked-out
#   - node-access-lost
package eksgate.rules.access_entry_shadows_aws_auth

import data.eksgate.lib

shadowed contains [c, p, entry, row] if {
	some c in input.eks.clusters
	some p in c.principals
	some row in p.grants
	row.after.status == "shadowed"
	row.kind == "aws-auth"
	entry := lib.grant(p, "entry")
}

deny contains finding(c, p, entry, row, $"{p.name} {lib.fate(p)} cluster {c.name}") if {
	some [c, p, entry, row] in shadowed
	p.before.via == "aws-auth"
	lib.weaker(c, row.after, entry.after)
}

deny contains object.union(
	finding(c, p, entry, row, $"{p.name} is locked out of cluster {c.name}"),
	{"existing": true},
) if {
	some [c, p, entry, row] in shadowed
	long_locked_out(p, row)
}

warn contains finding(c, p, entry, row, $"{p.name} may lose rights on cluster {c.name}") if {
	some [c, p, entry, row] in shadowed
	p.before.via == "aws-auth"
	not lib.weaker(c, row.after, entry.after)
	entry.after.level == "limited"
	count(lib.lost_groups(row.after, entry.after)) > 0
}

warn contains object.union(
	finding(c, p, entry, row, $"the aws-auth row of {p.name} on cluster {c.name} has no effect"),
	{"existing": unchanged},
) if {
	some [c, p, entry, row] in shadowed
	p.before.via != "aws-auth"
	lib.weaker(c, row.after, entry.after)
	not long_locked_out(p, row)
	unchanged := row.before == row.after
}

long_locked_out(p, row) if {
	[p.before.via, p.before.level, p.after.level] == ["entry", "none", "none"]
	row.before == row.after
	row.after.level != "none"
}

finding(c, p, entry, row, msg) := lib.on_principal(c, p, entry, "", {
	"msg": msg,
	"outcome": lib.demotion(p),
	"chain": [
		lib.step(row, "data", $"{lib.grant_label(row)} gives it {lib.rights_text(row.after)}"),
		lib.step(entry, "", $"{lib.grant_label(entry)} takes precedence, and gives it {lib.rights_text(entry.after)}"),
	],
	"fix": "give the entry the rights of the row. eksgate migrate writes what is missing",
	"edits": lib.top_up(c, entry, row.after),
})
