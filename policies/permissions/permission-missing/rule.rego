# METADATA
# title: Something new is not allowed what it needs
# description: >-
#   A new or upgraded component lacks an action, a key does not admit the one that must use it, or a role that a pod
#   assumes does not allow sts:TagSession.
# custom:
#   family: permissions
#   level: error
package eksgate.rules.permission_missing

import data.eksgate.lib

missing[lib.needer(i, need)] contains need if {
	some i, c in input.eks.clusters
	some need in c.needs
	lib.fate_of(need) == "missing"
}

found contains [lib.need_level(needs[0]), finding(c, needs)] if {
	some [i, _, _, _, _], members in missing
	c := input.eks.clusters[i]
	needs := lib.gravest_first(members)
}

deny contains result if some ["error", result] in found

warn contains result if some ["warning", result] in found

finding(c, needs) := lib.on_needs(c, needs, place(needs[0]), "lack", {
	"chain": array.concat(
		[lib.step(needs[0].user, "", cause(needs[0]))],
		lib.obstacle_steps(needs[0], lib.listed(needs[0].actions)),
	),
	"fix": lib.remedy(needs[0]),
})

place(need) := need.culprit if {
	need.user.action == "none"
	need.culprit.address != ""
} else := need.user

cause(need) := $"{user} runs version {need.version}, and {need.since} brought this need" if {
	need.since != ""
	user := lib.label(need.user, "the cluster")
} else := $"{lib.label(need.user, "the cluster")} has {need.title} use {need.on}" if {
	need.on != ""
	need.component != ""
} else := $"{lib.label(need.user, "Pod Identity")} gives the pods tagged sessions of {need.role_name}" if {
	need.on != ""
} else := $"{lib.label(need.user, "the cluster")} has {need.title} run as {need.role_name}"
