# METADATA
# title: EKS will refuse an access entry
# description: >-
#   An entry or a policy association breaks one of EKS's rules, so the apply stops.
# custom:
#   family: access-entries
#   level: error
#   supersedes:
#   - access-entry-shadows-aws-auth
#   - access-entry-conflict
#   - last-admin-removed
#   - runner-locked-out
#   - node-access-lost
package eksgate.rules.access_entry_invalid

import data.eksgate.lib

# What is wrong with one entry or association by itself is for the constraints that name this rule.

# One finding for the cluster: the mode is the one cause.
deny contains lib.on_cluster(c, entries[0], "", {
	"msg": $"the apply will stop: cluster {c.name} is in CONFIG_MAP mode, where EKS refuses access entries",
	"chain": array.concat([lib.live_step("its mode is CONFIG_MAP") | c.live.status != ""], [shown |
		some entry in entries
		shown := lib.step(entry, "", $"{entry.address} is created")
	]),
	"fix": "change the mode first, and have the entries wait for that. That step is one-way",
	"edits": mode_edits(c, entries),
}) if {
	some c in input.eks.clusters
	c.after.mode == "CONFIG_MAP"
	entries := [entry | some p in c.principals; entry := lib.grant(p, "entry"); entry.action in lib.adds]
	count(entries) > 0
}

deny contains lib.on_cluster(c, entries[0], "cluster_name", {
	"msg": $"the apply will stop: {lib.addresses(entries)} will reach cluster {c.name} while it is in CONFIG_MAP mode",
	"chain": [lib.mode_step(c), lib.step(entries[0], "cluster_name", "nothing makes the entry wait for that")],
	"fix": "take cluster_name from the cluster or its module, or change the mode in an apply of its own",
}) if {
	some c in input.eks.clusters
	[c.before.mode, c.after.mode] == ["CONFIG_MAP", "API_AND_CONFIG_MAP"]
	entries := [entry | some p in c.principals; some entry in p.grants; entry.unordered]
	count(entries) > 0
}

deny contains lib.on_principal(c, p, association, "principal_arn", {
	"msg": $"the apply will stop: EKS will refuse {association.address} on cluster {c.name}",
	"chain": array.concat(
		[lib.step(p, "", $"IAM has no {p.name}") | p.origin == "live"; not p.after.exists],
		[lib.step(association, "principal_arn", $"{association.address} names a principal that has no access entry")],
	),
	"fix": "add the entry, and refer to it from the association",
}) if {
	some c in input.eks.clusters
	c.after.mode != "CONFIG_MAP"
	some p in c.principals
	p.kind != "unknown"
	some association in p.associations
	association.action in lib.adds
	not association.after
	not association.create_first
	not may_have_entry(c, p)
}

# Another state may hold the entry. That is unlikely where the cluster's own is in sight, or this one has entries.
warn contains lib.on_principal(c, p, association, "principal_arn", {
	"msg": $"the apply may stop: {association.address} needs an access entry on cluster {c.name}, and none is in sight",
	"outcome": "no entry",
	"chain": [lib.step(association, "principal_arn", $"it names {p.name}, and EKS makes no entry for an association")],
	"fix": concat(" ", [
		"add an aws_eks_access_entry, and take the association's principal_arn from it.",
		"If another state has the entry, --state or --live finds it",
	]),
}) if {
	some c in input.eks.clusters
	some p in c.principals
	lib.grant(p, "entry").presumed
	association := p.associations[0]
	sees_entries(c, association.plan)
	not has_entry_from_eks(c, p)
	not lib.has_unknown_principal(c)
}

sees_entries(c, _) if c.address != ""

sees_entries(c, plan) if {
	some p in c.principals
	entry := lib.grant(p, "entry")
	entry.address != ""
	entry.plan == plan
}

has_entry_from_eks(_, p) if startswith(p.name, "role/aws-service-role/")

has_entry_from_eks(c, p) if {
	c.after.hidden_admin
	p.runner
}

may_have_entry(c, p) if {
	c.after.hidden_admin
	true in {p.before.exists, p.runner, p.account_unknown}
	not "entry" in {g.kind | some g in p.grants}
}

may_have_entry(c, _) if lib.has_unknown_principal(c)

# The provider sends false for the creator's flag once the block is there, and a new cluster would then have no admin.
mode_edits(c, entries) := [lib.put(c, "access_config", lib.nested([
	["authentication_mode", "API_AND_CONFIG_MAP"],
	["bootstrap_cluster_creator_admin_permissions", true],
]))] if {
	c.action == "create"
} else := array.concat(
	[lib.put(c, "access_config.authentication_mode", "API_AND_CONFIG_MAP")],
	[lib.depend(entry, c) | some entry in entries],
) if {
	every entry in entries {
		lib.in_reach(c, entry)
	}
} else := lib.advice([lib.put(
	object.union(c, {"address": lib.label(c, c.name)}),
	"access_config.authentication_mode",
	"API_AND_CONFIG_MAP",
)])
