# METADATA
# title: A group has no RBAC binding in sight
# description: >-
#   A grant names a group that no binding mentions, though this state binds others. It may be a slip of the pen.
# custom:
#   family: rights
#   level: note
package eksgate.rules.group_unbound

import data.eksgate.lib

note contains lib.on_principal(c, p, lib.grant(p, p.after.via), "", {
	"msg": $"{p.name} is in the group {lib.listed(unbound)}, which no binding in sight mentions on cluster {c.name}",
	"existing": was_unbound(c, p, unbound),
	"fix": fix(bound),
}) if {
	some c in input.eks.clusters
	sees_bindings := count([group | some binding in c.bindings; some group in binding.groups]) > 0
	bound := {group | some binding in c.bindings; binding.after; some group in binding.groups}
	some p in c.principals
	true in [sees_bindings, rests_on_groups(p)]
	unbound := [group | some group in p.after.groups; not group in bound; not regex.match(`^(system|eks):`, group)]
	count(unbound) > 0
}

# A new entry with no policy gives nothing unless its groups are bound somewhere.
default rests_on_groups(_) := false

rests_on_groups(p) if [p.before.via, p.after.via, p.after.policies] == ["none", "entry", []]

default was_unbound(_, _, _) := false

was_unbound(c, p, unbound) if {
	p.before.groups == p.after.groups
	bound := {group | some binding in c.bindings; binding.before; some group in binding.groups}
	every group in unbound {
		not group in bound
	}
}

fix(bound) := concat(" ", [
	"bind the group to a role, unless Helm or GitOps does that already,",
	"or take the group off the access entry or row",
]) if {
	count(bound) == 0
}

else := $"check the spelling against the bound groups: {lib.listed(bound)}"
