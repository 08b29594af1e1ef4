# METADATA
# title: aws-auth is destroyed while someone depends on it
# description: >-
#   The ConfigMap, or the keys that Terraform owns in it, is destroyed or replaced while a principal has no other
#   grant.
# custom:
#   family: aws-auth
#   level: error
#   supersedes:
#   - last-admin-removed
#   - runner-locked-out
#   - node-access-lost
#   - aws-auth-exists
#   - aws-auth-overwritten
#   - aws-auth-missing
#   - fargate-auth-migration
package eksgate.rules.aws_auth_deleted

import data.eksgate.lib

deny contains lib.on_principal(c, p, writer, "", object.union(fix(c, writer), {
	"msg": $"{p.name} {fate(p)} cluster {c.name}",
	"outcome": lib.demotion(p),
	"chain": array.concat(lib.trace_steps(writer.plan, writer.trace), [
		lib.step(writer, "", $"{writer.address} {lib.done[writer.action]}, which {effect[writer.writes]}"),
		lib.step(row, "", $"{p.name} gets {lib.rights_text(row.before)} from a row there, and has no equal access entry"),
	]),
})) if {
	some c in input.eks.clusters
	some writer in c.aws_auth
	writer.action in lib.removes
	some p in c.principals
	p.before.via == "aws-auth"
	not covered(c, p)
	p.before.level != "none"
	lib.remains(p)
	key(p) in writer.before.keys
	not may_be_creator(p)
	row := lib.grant(p, "aws-auth")
}

# Nothing says which cluster the ConfigMap is in, and on some of them an entry would take over.
warn contains lib.on_cluster(c, writer, "", {
	"msg": $"{writer.address} {lib.done[writer.action]}, on a cluster that the plan does not name",
	"chain": [lib.step(writer, "", $"whether {lib.listed(unsure)} can get in without it was not checked")],
	"fix": naming_fix(writer),
}) if {
	some c in input.eks.clusters
	some writer in c.aws_auth
	writer.action in lib.removes
	unsure := [p.name |
		some p in c.principals
		[p.before.via, p.after.via, p.after.level] == ["aws-auth", "entry", "unknown"]
	]
	count(unsure) > 0
	c.arn == ""
}

naming_fix(writer) := "pass --source, so that eksgate can see which cluster the provider reaches" if {
	writer.plan in lib.without_source
} else := "take the provider's host from the cluster, or check with --live"

covered(c, p) if {
	p.after.via == "entry"
	not lib.weaker(c, p.before, p.after)
}

key(p) := "mapRoles" if p.kind == "role"

else := "mapUsers"

may_be_creator(p) if [p.after.level, p.after.via] == ["unknown", "none"]

effect := {"object": "deletes the aws-auth ConfigMap", "data": "erases the keys that it wrote in aws-auth"}

fate(p) := "may be locked out of" if p.after.via == "aws-auth"

else := lib.fate(p)

fix(c, writer) := {"fix": "update the ConfigMap in place: find what forces the replacement, and undo it"} if {
	writer.action == "replace"
} else := {
	"fix": concat(" ", [
		"keep aws-auth in the cluster with a removed block (before Terraform 1.7,",
		"with state rm), or first add access entries with eksgate migrate",
	]),
	"edits": array.concat([lib.removed(writer)], [lib.imported(heir, "kube-system/aws-auth") |
		some heir in c.aws_auth
		[heir.action, heir.method] == ["create", "create"]
		heir.type != "kubernetes_manifest"
	]),
}
