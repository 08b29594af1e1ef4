# METADATA
# title: An access policy is dropped while Terraform thinks it stays
# description: >-
#   EKS deletes an entry's policy associations with it, so an entry that is recreated alone comes back without
#   rights.
# custom:
#   family: access-entries
#   level: error
#   supersedes:
#   - last-admin-removed
#   - runner-locked-out
#   - node-access-lost
#   - access-entry-shadows-aws-auth
package eksgate.rules.access_entry_policy_lost

import data.eksgate.lib

deny contains lib.on_principal(c, p, lost[0], "principal_arn", object.union(fix(entry, lost), {
	"msg": $"{p.name} will lose {lib.listed([a.policy.name | some a in lost])} on cluster {c.name}",
	"outcome": lib.extent([a.policy.name | some a in lost]),
	"chain": array.concat(
		[lib.step(entry, "", $"{entry.address} is recreated, and EKS deletes the old entry's policies with it")],
		[shown |
			some a in lost
			shown := lib.step(a, "principal_arn", $"{lib.label(a, a.policy.name)} is not recreated")
		],
	),
})) if {
	some c in input.eks.clusters
	some p in c.principals
	some entry in p.grants
	[entry.kind, entry.action] == ["entry", "replace"]
	lost := [a | some a in p.associations; a.before; not a.after; a.action in {"none", "update", "forget"}]
	count(lost) > 0
}

deny contains lib.on_principal(c, p, a, "", {
	"msg": $"{p.name} will lose {a.policy.name} on cluster {c.name}",
	"chain": [lib.step(a, "", $"{a.address} is replaced create-first, so the old one's removal undoes the new one")],
	"fix": "take create_before_destroy off the association and off whatever depends on it, or apply a second time",
	"edits": [lib.unset(a, "lifecycle.create_before_destroy")],
}) if {
	some [c, p, a] in replaced
	a.create_first
	not a.after
	p.after.via == "entry"
}

warn contains lib.on_principal(c, p, new, "", {
	"msg": $"{p.name} may lose {a.policy.name} on cluster {c.name}",
	"chain": [lib.step(new, "", $"{new.address} is created while {old.address} is destroyed, in no fixed order")],
	"fix": "move the association in the state",
	"edits": [lib.moved(old, new)],
}) if {
	some [c, p, a] in replaced
	[old, new] := lib.readdressing(a)
	lib.grant(p, "entry").action != "replace"
}

replaced contains [c, p, a] if {
	some c in input.eks.clusters
	some p in c.principals
	some a in p.associations
	a.action == "replace"
}

fix(entry, lost) := {
	"fix": "move the entry in the state, so that it is not recreated",
	"edits": [lib.moved(old, new)],
} if {
	[old, new] := lib.readdressing(entry)
} else := {"fix": $"declare {lib.listed(undeclared)} beside the entry, so that Terraform associates it again"} if {
	undeclared := [a.policy.name | some a in lost; a.address == ""]
	count(undeclared) > 0
} else := {
	"fix": $"have the policies recreated with the entry, or plan with {lib.flags("replace", lost)}",
	"edits": [triggered(a, entry) | some a in lost; lib.in_reach(entry, a)],
}

triggered(association, entry) := lib.append(
	association,
	"lifecycle.replace_triggered_by",
	lib.ref($"{lib.local_address(entry)}.access_entry_arn"),
)
