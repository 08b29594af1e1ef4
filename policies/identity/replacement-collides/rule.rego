# METADATA
# title: Something is created while its namesake still exists
# description: >-
#   Something that a cluster uses or holds is replaced create-first under a name that stays, or at another address, so
#   the name is refused and the apply stops.
# custom:
#   family: identity
#   level: error
#   supersedes:
#   - stale-access-entry
#   - role-policy-detached
#   - last-admin-removed
#   - runner-locked-out
#   - node-access-lost
package eksgate.rules.replacement_collides

import data.eksgate.lib

clashes contains [c, clash] if {
	some c in input.eks.clusters
	some clash in c.name_clashes

	# The rules for an object that takes more with it give the same fix, and name the worse harm.
	not clash.old.address in {gone.address | some gone in c.cascades; lib.heir(gone)}
}

deny contains clash_finding(c, clash, "will") if {
	some [c, clash] in clashes
	clash.timing == "before"
	not is_stale(c, clash)
}

# A race, but an error for a principal, which is deleted all the same.
deny contains clash_finding(c, clash, "may") if {
	some [c, clash] in clashes
	clash.timing != "before"
	clash.principal != ""
	not is_stale(c, clash)
}

warn contains clash_finding(c, clash, "may") if {
	some [c, clash] in clashes
	clash.timing != "before"
	clash.principal == ""
}

# Where the entry stays, stale-access-entry gives the same fix and names the worse harm.
is_stale(c, clash) if {
	clash.old.address != clash.new.address
	some p in c.principals
	p.arn == clash.principal
	"stale" in {g.after.status | some g in p.grants}
}

clash_finding(c, clash, verb) := lib.on_cluster(c, clash.new, clash.name_argument, object.union_n([
	clash_fix(clash),
	subject(c, clash, verb),
	{"chain": array.concat(
		lib.trace_steps(clash.new.plan, clash.new.trace),
		[lib.step(clash.new, clash.name_argument, clash_cause(clash))],
	)},
]))

# Only a principal's clash is the cause of what the other rules say about access.
subject(c, clash, verb) := {
	"msg": $"the apply {verb} stop: {clash.kind} {clash.name} of cluster {c.name} cannot be created while it exists",
	"supersedes": false,
} if {
	clash.principal == ""
} else := {"principal": clash.principal, "msg": principal_message(c, p, verb)} if {
	some p in c.principals
	p.arn == clash.principal
}

principal_message(c, p, "will") := concat(" ", [
	$"the apply will stop: {p.name}, which cluster {c.name} uses,",
	"cannot be created while it exists",
])

principal_message(c, p, "may") := $"the apply may stop with {p.name}, which cluster {c.name} uses, deleted"

clash_cause(clash) := $"{clash.new.address} is created while another plan destroys {clash.old.address}" if {
	clash.old.plan != clash.new.plan
} else := $"{clash.new.address} is replaced create-first, perhaps inherited, and its name stays" if {
	clash.old.address == clash.new.address
} else := $"{clash.new.address} is created while {clash.old.address} is destroyed, and does not wait for that"

clash_fix(clash) := {"fix": concat(" ", [
	$"forget {clash.old.address} with a removed block,",
	$"and import the {clash.kind} as {clash.new.address}",
])} if {
	[clash.old.plan, clash.old.type] != [clash.new.plan, clash.new.type]
} else := {
	"fix": $"add a moved block for the {clash.kind}, so that it is not recreated",
	"edits": [lib.moved(clash.old, clash.new)],
} if {
	clash.old.address != clash.new.address
} else := {
	"fix": $"use {clash.name_argument}_prefix, or a new name, so that the old and the new one can exist side by side",
	"edits": lib.name_by_prefix(clash.new, clash.name_argument, clash.name, 36),
} if {
	clash.name_argument != ""
} else := {
	"fix": concat(" ", [
		"undo what forces the replacement, take create_before_destroy off it and off whatever depends on it,",
		"or give the new one another name",
	]),
	"edits": [lib.unset(clash.new, "lifecycle.create_before_destroy")],
}
