# METADATA
# title: A group has no RBAC binding in sight
# description: >-
#   A grant names a group that no binding mentions, though this state binds others. It may be a slip of the pen.
# custom:
#   family: providers
#   level: note
package eksgate.rules.group_unbound

import data.eksgate.lib

note contains lib.on_principal(c, p, lib.grant(p, p.after.via), "", {
	"msg": $"{p.name} is in the group {lib.listed(unbound)}, which no binding in sight mentions on cluster {c.name}",
	"existing": p.before.groups == p.after.groups,
	"fix": $"check the spelling against the bound groups: {lib.listed(bound)}",
}) if {
	some c in input.eks.clusters
	bound := {group | some binding in c.bindings; binding.after; some group in binding.groups}
	count(bound) > 0
	some p in c.principals
	unbound := [group | some group in p.after.groups; not group in bound; not regex.match(`^(system|eks):`, group)]
	count(unbound) > 0
}
