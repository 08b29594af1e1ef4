# METADATA
# title: All node groups go at once
# description: >-
#   The cluster stays, and every node group in sight is deleted, replaced or scaled to zero in one apply.
# custom:
#   family: compute
#   level: warning
package eksgate.rules.node_capacity_lost

import data.eksgate.lib

warn contains finding(c, groups) if some [c, groups] in emptied

emptied contains [c, groups] if {
	some c in input.eks.clusters
	lib.stays(c)
	not c.after.auto_mode
	groups := lib.staffed(c, "before")
	count(groups) > 0
	every group in groups {
		goes(group)
	}
}

finding(c, groups) := lib.on_cluster(c, groups[0], attribute(groups[0]), {
	"msg": $"cluster {c.name} loses all its nodes in sight at once, {outlook(c, groups)}",
	"outcome": concat("", ["for a while" | count(lib.staffed(c, "after")) > 0]),
	"chain": [lib.step(group, attribute(group), fate(group)) | some group in array.slice(groups, 0, 5)],
	"fix": advice(c, groups),
})

goes(group) if group.action in lib.removes

goes(group) if is_emptied(group)

is_emptied(group) if {
	group.action == "update"
	0 in {group.after.desired, group.after.max}
}

attribute(group) := "scaling_config" if is_emptied(group)

else := ""

fate(group) := $"{group.address} is scaled to zero" if {
	is_emptied(group)
} else := $"{group.address} is replaced because of {lib.listed(group.replace_paths)}" if {
	count(group.replace_paths) > 0
} else := $"{group.address} {lib.done[group.action]}"

new_come_first(groups) if {
	every group in groups {
		group.successor_first
	}
}

outlook(c, groups) := "and no new ones come" if {
	count(lib.staffed(c, "after")) == 0
} else := "once the new ones are there" if {
	new_come_first(groups)
} else := "and the new ones are not sure to come first"

advice(c, groups) := "check that Karpenter, Fargate or another state has room for the pods. Otherwise keep a group" if {
	count(lib.staffed(c, "after")) == 0
} else := concat(" ", [
	"EKS drains a deleted group for a few minutes only.",
	"To move the pods at your own pace, add the new group in an earlier apply",
]) if {
	new_come_first(groups)
} else := "add the new group in an earlier apply, and remove the old one once the pods have moved"
