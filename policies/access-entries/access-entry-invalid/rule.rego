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

changed contains [c, p, entry] if {
	some c in input.eks.clusters
	some p in c.principals
	some entry in p.grants
	entry.action in {"create", "replace", "update"}
	entry.kind == "entry"
	entry.address != ""
	not second(entry)
}

# The grant then shows the entry that is there already. That is access-entry-conflict.
second(entry) if {
	entry.action == "create"
	entry.before.status != "absent"
}

deny contains finding(c, p, entry, fault(c, p, entry)) if {
	some [c, p, entry] in changed
	c.after.mode != "CONFIG_MAP"
}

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

deny contains finding(c, p, association, policy_fault(c, p, association)) if {
	some c in input.eks.clusters
	some p in c.principals
	some association in p.associations
	association.action in lib.adds
	c.after.mode != "CONFIG_MAP"
	not entry_refused(c, p)
}

# AWS's guide demands the colon, but no refusal of such a name is on record.
warn contains lib.on_principal(c, p, entry, "user_name", {
	"msg": $"EKS may refuse {entry.address} on cluster {c.name}: its username has no colon before the session's name",
	"fix": "put a colon before it, as in NAME:{{SessionName}}",
}) if {
	some [c, p, entry] in changed
	entry.after.type == "STANDARD"
	entry.after.username != entry.before.username
	entry.reserved.bare_session
	not entry_refused(c, p)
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

entry_refused(c, p) if {
	[c, p, lib.grant(p, "entry")] in changed
	fault(c, p, lib.grant(p, "entry"))
}

# regal ignore:rule-length
fault(c, p, entry) := session_fault(p, entry) if {
	p.kind == "session"
} else := ["principal_arn", "names no IAM role or user", "give the full ARN of a role or user"] if {
	p.kind == "other"
} else := [
	"principal_arn", "names a service-linked role",
	"remove the entry. EKS makes those that its services need",
] if {
	startswith(p.name, "role/aws-service-role/")
	entry.action != "update"
} else := [
	"principal_arn", "names an SSO role without its path", "give the full ARN, with /aws-reserved/sso.amazonaws.com/",
	looked_up(p, entry),
] if {
	startswith(p.name, "role/AWSReservedSSO_")
} else := [
	"principal_arn", "names the principal under the wrong path", $"give the full ARN: {p.namesake}",
	[lib.put(entry, "principal_arn", p.namesake)],
] if {
	p.namesake != ""
	entry.action != "update"
} else := [
	"principal_arn", $"names a {p.kind} that will not exist",
	$"create the {p.kind} first, or remove the entry",
] if {
	not p.after.exists
	entry.action != "update"
} else := node_fault(c, p, entry) if {
	entry.after.type != "STANDARD"
} else := reserved(c, entry) if {
	entry.after.type == "STANDARD"
}

reserved(c, entry) := [
	"kubernetes_groups", $"asks for the reserved group {group}",
	"drop the group. For system:masters, associate AmazonEKSClusterAdminPolicy with the scope cluster",
	without_reserved_groups(c, entry),
] if {
	group := entry.reserved.groups[0]
} else := [
	"user_name", "asks for a reserved username",
	$"leave it to EKS, or choose one that does not begin with {entry.reserved.prefix}",
	[lib.unset(entry, "user_name")],
] if {
	entry.after.username != entry.before.username
	entry.reserved.prefix != ""
}

session_fault(p, entry) := [
	"principal_arn", "takes the ARN of the caller, which is an STS session and not a role",
	"take issuer_arn from aws_iam_session_context, which gives the role behind a session", behind_session(entry),
] if {
	entry.from_caller
} else := ["principal_arn", "names an STS session, not a role", "name the role", looked_up(p, entry)]

behind_session(entry) := [
	lib.add(entry, ["data", "aws_caller_identity", "runner"], []),
	lib.add(
		entry,
		["data", "aws_iam_session_context", "runner"],
		[["arn", lib.ref("data.aws_caller_identity.runner.arn")]],
	),
	lib.put(entry, "principal_arn", lib.ref("data.aws_iam_session_context.runner.issuer_arn")),
]

# IAM knows the path that a session's ARN, or a short one, leaves out.
looked_up(p, entry) := [
	lib.add(entry, ["data", "aws_iam_role", lib.identifier(name)], [["name", name]]),
	lib.put(entry, "principal_arn", lib.ref($"data.aws_iam_role.{lib.identifier(name)}.arn")),
] if {
	name := split(p.name, "/")[1]
} else := []

without_reserved_groups(c, entry) := array.concat(
	[lib.put(entry, "kubernetes_groups", [g | some g in entry.after.groups; not g in entry.reserved.groups])],
	[edit | "system:masters" in entry.after.groups; some edit in lib.top_up(c, entry, lib.admin)],
)

node_fault(c, p, entry) := [
	"type",
	$"is of type {entry.after.type}, which takes only a role",
	"use the type STANDARD, or a role",
] if {
	p.kind in {"user", "root"}
} else := [
	"type",
	$"is of type {entry.after.type}, which takes no role of another account",
	"use a role of the cluster's account",
] if {
	c.account != ""
	not p.account_unknown
	not p.account in {c.account, ""}
} else := [
	"kubernetes_groups", $"sets groups or a username, which type {entry.after.type} does not take",
	"leave kubernetes_groups and user_name unset", [lib.unset(entry, "kubernetes_groups"), lib.unset(entry, "user_name")],
] if {
	sets_identity(entry)
}

sets_identity(entry) if {
	entry.action in lib.adds
	[entry.after.groups, entry.after.username] != [[], ""]
}

sets_identity(entry) if {
	entry.action == "update"
	entry.after.groups != entry.before.groups
}

policy_fault(c, p, association) := [
	"policy_arn", $"names {association.policy.arn}, which is no EKS access policy",
	"use an ARN of the form arn:aws:eks::aws:cluster-access-policy/NAME",
] if {
	not association.policy.unknown
	not regex.match(`^arn:[\w-]+:eks::aws:cluster-access-policy/\w+$`, association.policy.arn)
} else := [
	"policy_arn",
	$"gives a policy to an entry of type {entry.after.type}",
	"remove the association, as nodes need no policy",
] if {
	entry := lib.grant(p, "entry")
	not entry.after.type in {"STANDARD", "EC2", ""}
} else := [
	"access_scope",
	"has the scope namespace and lists none",
	"list the namespaces, or use the scope cluster",
] if {
	association.policy.scope == "namespace"
	association.policy.namespaces == []
} else := [
	"principal_arn",
	"names a principal that has no access entry",
	"add the entry, and refer to it from the association",
] if {
	not association.after
	not association.create_first
	p.kind != "unknown"
	not may_have_entry(c, p)
}

may_have_entry(c, p) if {
	c.after.hidden_admin
	true in {p.before.exists, p.runner, p.account_unknown}
	not "entry" in {g.kind | some g in p.grants}
}

may_have_entry(c, _) if lib.has_unknown_principal(c)

finding(c, p, resource, problem) := lib.on_principal(c, p, resource, problem[0], {
	"msg": $"the apply will stop: EKS will refuse {resource.address} on cluster {c.name}",
	"chain": array.concat(
		[lib.step(p, "", $"IAM has no {p.name}") | p.origin == "live"; not p.after.exists],
		[lib.step(resource, problem[0], $"{resource.address} {problem[1]}")],
	),
	"fix": problem[2],
	"edits": array.flatten(array.slice(problem, 3, 4)),
})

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
