# METADATA
# title: A principal is recreated and its access entry is not
# description: >-
#   An access entry is bound to the ID of its role or user, so one that is recreated under the same ARN is refused.
# custom:
#   family: identity
#   level: error
#   supersedes:
#   - last-admin-removed
#   - runner-locked-out
#   - node-access-lost
#   - role-in-use-deleted
package eksgate.rules.stale_access_entry

import data.eksgate.lib

stale contains [c, p, entry] if {
	some c in input.eks.clusters
	some p in c.principals
	some entry in p.grants
	entry.after.status == "stale"
}

deny contains finding(c, p, entry, $"{p.name} {lib.fate(p)} cluster {c.name}") if {
	some [c, p, entry] in stale
	p.action in lib.adds
	harmed(c, p, entry)
}

deny contains old_finding(c, p, entry, $"{p.name} is locked out of cluster {c.name}") if {
	some [c, p, entry] in stale
	stale_already(p)
	harmed(c, p, entry)
}

warn contains finding(c, p, entry, $"the access entry of {p.name} on cluster {c.name} will stop working") if {
	some [c, p, entry] in stale
	p.action in lib.adds
	not harmed(c, p, entry)
}

# Where the mode is in no plan, EKS may have made an entry or a row, and only an entry goes stale.
warn contains finding(
	c,
	p,
	entry,
	$"{p.name} may be locked out of cluster {c.name}, unless that is in CONFIG_MAP mode",
) if {
	some c in input.eks.clusters
	c.before.mode == "unknown"
	some p in c.principals
	entry := lib.grant(p, "entry")
	[entry.origin, entry.after.status] == ["eks", "unknown"]
}

warn contains old_finding(c, p, entry, $"the access entry of {p.name} on cluster {c.name} does not work") if {
	some [c, p, entry] in stale
	stale_already(p)
	not harmed(c, p, entry)
}

warn contains lib.on_principal(c, p, p, "", {
	"msg": $"a later role named like {p.name} would be locked out of cluster {c.name}",
	"chain": [
		lib.step(p, "", $"{p.address} is deleted, and its name is fixed"),
		lib.step(entry, "", $"{lib.grant_label(entry)} stays behind, bound to the deleted role"),
	],
	"fix": $"after the apply, run: {delete_entry(c, p)}",
}) if {
	some [c, p, entry] in stale
	p.action == "delete"
	p.fixed_name
	entry.after.level == "node"
	count(lib.uses(p, lib.node_kinds, "after")) == 0
}

stale_already(p) if {
	p.after.exists
	not p.action in lib.adds
}

# A row of aws-auth may take over, though AWS does not promise that.
harmed(c, p, entry) if {
	lib.remains(p)
	not covered(c, p, entry)
}

covered(c, p, entry) if {
	p.after.via == "aws-auth"
	not lib.weaker(c, entry.after, p.after)
}

finding(c, p, entry, msg) := lib.on_principal(c, p, place(p, entry), attribute(entry), object.union(fix(c, p, entry), {
	"msg": msg,
	"outcome": lib.demotion(p),
	"chain": [
		lib.step(p, "", $"{p.address} {recreation(p)}, so it gets a new {p.kind} ID"),
		lib.step(entry, "principal_arn", $"{lib.grant_label(entry)} is not recreated and stays bound to the old one"),
	],
}))

old_finding(c, p, entry, msg) := lib.on_principal(c, p, entry, "principal_arn", {
	"msg": msg,
	"existing": true,
	"chain": [
		lib.step(lib.as_seen(p), "", $"{lib.label(p, p.name)} is younger than its access entry, so it has been recreated"),
		lib.step(lib.as_seen(entry), "principal_arn", $"{lib.grant_label(entry)} is still bound to the earlier {p.kind}"),
	],
	"fix": $"recreate the entry and its policies: {recreate(c, p, entry)}",
})

place(p, entry) := p if entry.address == ""

else := entry

attribute(entry) := "name" if entry.address == ""

else := "principal_arn"

recreation(p) := "was deleted outside Terraform and is created again" if {
	p.vanished
} else := $"is created while {lib.readdressing(p)[0].address}, of the same name, is destroyed" if {
	lib.readdressing(p)
} else := "is created under an ARN that has had an entry" if {
	p.action == "create"
} else := "is recreated under the same name"

fix(c, p, entry) := {
	"fix": $"add a moved block for the {p.kind}, so that it is not recreated",
	"edits": [lib.moved(old, new)],
} if {
	[old, new] := lib.readdressing(p)
	old.plan == new.plan
	not p.name_unknown
} else := {
	"fix": concat(" ", [
		$"add a moved block for the {p.kind}.",
		"Its name is unknown, so it is still recreated: take the entry's ARN from it too",
	]),
	"edits": array.concat([lib.moved(old, new)], follow(p, entry)),
} if {
	[old, new] := lib.readdressing(p)
	old.plan == new.plan
	entry.plan == p.plan
	entry.address != ""
} else := rebind(c, p, entry)

rebind(c, p, entry) := {
	"fix": concat(" ", [
		"give the role a name prefix, so that it gets a new ARN and EKS makes a new entry.",
		$"To keep the name, first run: {delete_entry(c, p)}",
	]),
	"edits": lib.name_by_prefix(p, "name", lib.bare_name(p), 36),
} if {
	entry.address == ""
} else := across_units(p, entry) if {
	entry.plan != p.plan
	entry.dependency != ""
} else := {"fix": concat(" ", [
	$"once {p.plan} is applied, recreate the entry and its policies in the other state:",
	$"{recreate(c, p, entry)}",
])} if {
	entry.plan != p.plan
} else := {"fix": $"-target leaves the entry out. Drop it, or add {lib.flags("target", held(p, entry))}"} if {
	entry.address in input.eks.plans[_].unplanned
} else := {
	"fix": $"take the ARN from the {p.kind}, so that the entry and its policies are recreated with it",
	"edits": array.concat(follow(p, entry), triggers(p, entry)),
} if {
	lib.in_reach(p, entry)
} else := {
	"fix": concat(" ", [
		$"give the entry the arn attribute of {p.address},",
		$"not a literal or assembled ARN, so that it is recreated with the {p.kind}",
	]),
	"edits": follow(p, entry),
}

follow(p, entry) := [lib.put(r, "principal_arn", source(p, entry, r)) | some r in held(p, entry)] if {
	lib.in_reach(p, entry)
} else := [object.union(lib.put(entry, "principal_arn", lib.ref($"{lib.local_address(p)}.arn")), {"scope": p.module})]

# A dependency hands over only values, and the ARN stays the same. The unique ID does not.
across_units(p, entry) := {
	"fix": concat(" ", [
		$"pass the {p.kind}'s unique_id along with {entry.dependency}, and have it replace the entry.",
		$"This once, after {p.plan} is applied, run: terragrunt apply {lib.flags("replace", held(p, entry))}",
	]),
	"edits": lib.advice(array.flatten([
		object.union(
			lib.add(p, ["output", id], [["value", lib.ref($"{lib.local_address(p)}.unique_id")]]),
			{"remark": $"beside {p.address}"},
		),
		lib.put({"plan": entry.plan, "address": "terragrunt.hcl"}, $"inputs.{id}", lib.ref($"{outputs}.{id}")),
		object.union(lib.add(entry, ["variable", id], [["type", lib.ref("string")]]), {"remark": $"beside {entry.address}"}),
		lib.add(entry, ["resource", "terraform_data", id], [["input", lib.ref($"var.{id}")]]),
		[lib.append(r, "lifecycle.replace_triggered_by", lib.ref($"terraform_data.{id}")) | some r in held(p, entry)],
	])),
} if {
	id := lib.identifier($"{lib.bare_name(p)}_unique_id")
	entry.dependency_name != ""
	outputs := $"dependency.{entry.dependency_name}.outputs"
}

source(p, entry, resource) := lib.reference(p, "arn", entry) if resource == entry

else := lib.ref($"{lib.local_address(entry)}.principal_arn")

# Where the ARN comes from the role already, or cannot, the role's ID can still replace the entry.
triggers(p, entry) := [object.union(lib.append(r, "lifecycle.replace_triggered_by", id), {"fallback": true}) |
	some r in held(p, entry)
] if {
	id := lib.ref($"{lib.local_address(p)}.unique_id")
}

delete_entry(c, p) := concat(" ", [
	"aws eks delete-access-entry --cluster-name",
	$"{lib.shell(c.name)} --principal-arn {lib.shell(p.arn)}",
])

recreate(c, p, entry) := $"{delete_entry(c, p)}, then create it again" if entry.address == ""

else := $"terraform apply {lib.flags("replace", held(p, entry))}"

held(p, entry) := array.concat([entry], [a | some a in p.associations; a.address != ""; a.after])
