# METADATA
# title: Something is created while its namesake still exists
# description: >-
#   A role, node group, Fargate profile, add-on, Pod Identity association, security group or Kubernetes object is
#   replaced create-first under a name that stays, or at another address, so the name is refused and the apply stops.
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

deny contains lib.on_principal(c, p, p, "name", {
	"msg": $"the apply will stop: {p.name}, which cluster {c.name} uses, cannot be created while it exists",
	"chain": [lib.step(p, "name", $"{p.address} is replaced create-first, perhaps inherited, and its name is fixed")],
	"fix": "give the role a name prefix, so that the old and the new one can exist side by side",
	"edits": lib.name_by_prefix(p, "name", lib.bare_name(p), 36),
}) if {
	some c in input.eks.clusters
	some p in c.principals
	p.create_first
	keeps_name(p)
}

# Where the entry stays, stale-access-entry gives the same fix and names the worse harm.
deny contains lib.on_principal(c, p, new, "name", {
	"msg": $"the apply may stop with {p.name}, which cluster {c.name} uses, deleted",
	"chain": [lib.step(new, "name", $"{new.address} is created while {old.address} is destroyed, in no fixed order")],
	"fix": $"add a moved block for the {p.kind}, so that it is not recreated",
	"edits": [lib.moved(old, new)],
}) if {
	some c in input.eks.clusters
	some p in c.principals
	p.action == "replace"
	[old, new] := lib.readdressing(p)
	not "stale" in {g.after.status | some g in p.grants}
}

deny contains clash_finding(c, clash, "will") if {
	some c in input.eks.clusters
	some clash in c.name_clashes
	clash.timing == "before"
}

warn contains clash_finding(c, clash, "may") if {
	some c in input.eks.clusters
	some clash in c.name_clashes
	clash.timing != "before"
}

clash_finding(c, clash, verb) := lib.on_cluster(c, clash.new, clash.name_argument, object.union(clash_fix(clash), {
	"msg": $"the apply {verb} stop: {clash.kind} {clash.name} of cluster {c.name} cannot be created while it exists",
	"chain": array.concat(
		lib.trace_steps(clash.new.plan, clash.new.trace),
		[lib.step(clash.new, clash.name_argument, clash_cause(clash))],
	),
}))

clash_cause(clash) := $"{clash.new.address} is replaced create-first, perhaps inherited, and its name stays" if {
	clash.old.address == clash.new.address
} else := $"{clash.new.address} is created while {clash.old.address} is destroyed, and does not wait for that"

clash_fix(clash) := {"fix": concat(" ", [
	$"forget {clash.old.address} with a removed block,",
	$"and import the {clash.kind} as {clash.new.address}",
])} if {
	clash.old.type != clash.new.type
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
	"fix": "take create_before_destroy off it and off whatever depends on it, or give the new one another name",
	"edits": [lib.unset(clash.new, "lifecycle.create_before_destroy")],
}

keeps_name(p) if {
	p.action == "replace"
	not lib.readdressing(p)
}

# A name is unique in its account whatever its path.
keeps_name(p) if {
	p.action == "delete"
	p.successor != ""
	p.namesake == p.successor
}
