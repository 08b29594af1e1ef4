# METADATA
# title: A role that pods use is recreated
# description: >-
#   The sessions of running pods end with the old role, and a new role has only the policies that are made again with
#   it.
# custom:
#   family: workloads
#   level: warning
package eksgate.rules.workload_role_recreated

import data.eksgate.lib

recreated contains [c, role, users] if {
	some c in input.eks.clusters
	lib.stays(c)
	some role in c.workload_roles
	role.recreated
	users := users_of(role, [w | some w in c.workloads; not w.presumed; names_it(w, role)])
	count(users) > 0
}

names_it(w, role) if role.predecessor in [w.before.role, w.after.role]

names_it(w, role) if role.arn in [w.before.role, w.after.role]

users_of(role, workloads) := names if {
	count(workloads) > 0
	names := [lib.workload_name(w) | some w in workloads; [w.before.role, w.after.role] == [role.predecessor, role.arn]]
} else := ["the service accounts that it trusts"]

deny contains lib.on_principal(c, role, role, "", {
	"msg": concat(" ", [
		$"{role.name} will come back without {lib.listed(names)},",
		$"and is the role of {lib.listed(users)} on cluster {c.name}",
	]),
	"outcome": lib.extent(names),
	"chain": array.concat(cause(role), [shown |
		some policy in role.lost_policies
		shown := lib.step(policy, "role", $"{lib.label(policy, policy.name)} is not recreated with it")
	]),
	"fix": "name the role by its id, which is unknown while it is recreated, so that its policies are recreated too",
	"edits": [lib.put(policy, "role", by_id) |
		some policy in role.lost_policies
		policy.address != role.address
		lib.in_reach(role, policy)
	],
}) if {
	some [c, role, users] in recreated
	names := [policy.name | some policy in role.lost_policies]
	count(names) > 0
	by_id := lib.ref($"{lib.local_address(role)}.id")
}

warn contains lib.on_principal(c, role, role, "", object.union(fix(role), {
	"msg": concat(" ", [
		$"{role.name} is recreated,",
		$"which ends the sessions of the running pods of {lib.listed(users)} on cluster {c.name}",
	]),
	"chain": array.concat(
		cause(role),
		[lib.step(role, "", "their calls to AWS fail until they renew their credentials or restart")],
	),
})) if {
	some [c, role, users] in recreated
	count(role.lost_policies) == 0
}

cause(role) := array.concat(lib.trace_steps(role.plan, role.trace), [lib.step(role, "", reason(role))])

reason(role) := concat(" ", [
	$"{role.address} takes the name of {lib.role_name(role.predecessor)},",
	"and is a new role with a new ARN",
]) if {
	role.predecessor != role.arn
} else := $"{role.address} is tainted, and so is replaced" if {
	role.tainted
} else := $"{role.address} is replaced because of {lib.listed(role.replace_paths)}" if {
	count(role.replace_paths) > 0
} else := $"{role.address} is created while {lib.readdressing(role)[0].address} is destroyed" if {
	lib.readdressing(role)
} else := $"{role.address} is replaced on request or by a trigger"

fix(role) := {"fix": concat(" ", [
	"keep the role's path and name,",
	"or give every service account the new ARN and restart those pods",
])} if {
	role.predecessor != role.arn
} else := {"fix": "move the role in the state, so that it is not recreated", "edits": [lib.moved(old, new)]} if {
	[old, new] := lib.readdressing(role)
} else := {"fix": $"remove depends_on from {link.address}, so that the role's name stays known"} if {
	link := [l | some l in role.trace; l.kind == "depends_on"][0]
} else := {"fix": "avoid the replacement, or restart those pods after the apply"}
