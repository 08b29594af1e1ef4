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

deny contains lib.on_principal(c, p, writer, "", object.union(fix(writer), {
	"msg": $"{p.name} {outcome(p)} cluster {c.name}",
	"chain": array.concat(lib.trace_steps(writer.plan, writer.trace), [
		lib.step(writer, "", $"{writer.address} {lib.done[writer.action]}, which {effect[writer.writes]}"),
		lib.step(row, "", $"{p.name} gets {lib.rights_text(row.before)} from a row there, and has no access entry"),
	]),
})) if {
	some c in input.eks.clusters
	some writer in c.aws_auth
	writer.action in lib.removes
	some p in c.principals
	p.before.via == "aws-auth"
	not p.after.via == "entry"
	p.before.level != "none"
	lib.remains(p)
	row := lib.grant(p, "aws-auth")
	key(p) in writer.before.keys
	not may_be_creator(p)
}

key(p) := "mapRoles" if p.kind == "role"

else := "mapUsers"

may_be_creator(p) if [p.after.level, p.after.via] == ["unknown", "none"]

effect := {"object": "deletes the aws-auth ConfigMap", "data": "erases the keys that it wrote in aws-auth"}

outcome(p) := "will be locked out of" if p.after.level == "none"

else := "may be locked out, for a while or for good, of"

fix(writer) := {"fix": "update the ConfigMap in place: find what forces the replacement, and undo it"} if {
	writer.action == "replace"
} else := {
	"fix": "let go of aws-auth without destroying it (before Terraform 1.7, with terraform state rm), or first give everyone an entry with eksgate migrate",
	"hcl": lib.removed(writer),
}
