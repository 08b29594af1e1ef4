# METADATA
# title: A principal becomes admin, or gains a way to it
# description: >-
#   Besides cluster-admin itself, a few rights let their holder make itself one.
# custom:
#   family: rights
#   level: note
package eksgate.rules.admin_gained

import data.eksgate.lib

note contains lib.on_cluster(c, right, attribute(right), {
	"msg": $"{lib.role_name(row.principal)} {headline(way)} on cluster {c.name}",
	"principal": row.principal,
	"chain": array.flatten([
		lib.right_step(right),
		[shown | count(right.gains) > 0; shown := role_step(right)],
		lib.step({"plan": "", "address": ""}, "", consequence(way)),
	]),
}) if {
	some row in input.eks.access
	row.gains
	not row.before in {"admin", "unknown"}
	not row.principal in renamed
	some c in existing[row.cluster_id]
	gained := ways(c, row.rights_after) - ways(c, row.rights_before)
	way := [name | some name in order; name in gained][0]
	right := [r | some r in row.rights_after; way in ways(c, [r])][0]
}

existing[c.id] contains object.filter(c, {"id", "name", "after"}) if {
	some c in input.eks.clusters
	c.before.exists
}

# A role under a new name gains nothing by keeping what it had.
renamed contains row.successor if {
	some row in input.eks.access
	row.successor != ""
	some c in existing[row.cluster_id]
	count(ways(c, row.rights_before)) > 0
}

ways(c, rights) := {way | some right in rights; some ability in right.can; way := way_of(c, right, ability)}

way_of(_, right, ability) := ability if {
	ability in {"everything", "impersonate"}
	right.cluster_wide
}

way_of(c, right, ability) := ability if {
	not ability in {"everything", "impersonate", "write-rbac"}
	[ability, c.after.mode] != ["write-aws-auth", "API"]
	glob.match(right.namespaces, null, "kube-system")
}

order := [
	"everything", "bind", "escalate", "impersonate", "write-aws-auth",
	"run-workloads", "exec", "act-as-service-accounts", "read-secrets", "write-secrets",
]

consequence(way) := {
	"everything": "it may do anything, anywhere in the cluster",
	"bind": "with the verb bind, it can bind itself to cluster-admin",
	"escalate": "with the verb escalate, it can write any rule into a role",
	"impersonate": "it can impersonate other users or groups, admins among them",
	"write-aws-auth": "it can write aws-auth, and so put itself in system:masters",
	"run-workloads": "it can run workloads in kube-system, as any service account there",
	"exec": "it can open a shell in the pods of kube-system, and take their tokens",
	"act-as-service-accounts": "it can act as the service accounts of kube-system",
	"read-secrets": "it can read the secrets of kube-system, which may hold the tokens of its controllers",
	"write-secrets": "it can write secrets in kube-system, and so have tokens made for its service accounts",
}[way]

headline(way) := "becomes admin" if way == "everything"

else := "gains a way to become admin"

attribute(right) := "policy_arn" if right.via == "access-policy"

else := "role_ref"

role_step(right) := lib.step(
	{"plan": right.role_plan, "address": right.role_address}, "",
	$"{right.role_address} widens {right.role}: {concat("; ", array.slice(right.gains, 0, 4))}",
)
