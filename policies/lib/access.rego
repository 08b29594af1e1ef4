package eksgate.lib

adds := {"create", "replace"}

removes := {"delete", "replace"}

node_kinds := {"node-group", "self-managed", "karpenter", "fargate", "auto-mode", "node-class"}

# The uses for which EKS keeps a grant by itself.
managed_kinds := {"node-group", "fargate", "auto-mode"}

use_nouns := {
	"cluster": "cluster",
	"node-group": "node group",
	"self-managed": "instance profile",
	"karpenter": "Karpenter's",
	"fargate": "Fargate profile",
	"auto-mode": "Auto Mode on",
	"node-class": "node class",
	"cni": "add-on",
	"capability": "capability",
}

use_label(use) := label(use, $"{use_nouns[use.kind]} {use.name}")

grant(principal, kind) := [g | some g in principal.grants; g.kind == kind][0]

# The uses of the given kinds that are there on a side: "before" or "after".
uses(principal, kinds, side) := [use |
	some use in principal.uses
	use.kind in kinds
	use[side]
]

# Whatever ran as the principal leaves in this plan.
retired(principal) if {
	count(uses(principal, node_kinds, "before")) > 0
	count(uses(principal, node_kinds, "after")) == 0
}

# The principal is still there, and may still want in.
remains(principal) if {
	principal.after.exists
	not retired(principal)
}

# Rights amount to cluster-admin by themselves, or through a binding in sight.
is_admin(_, rights, _) if rights.level == "admin"

is_admin(cluster, rights, side) if {
	some binding in cluster.bindings
	binding[side]
	binding.cluster_wide
	binding.role == "cluster-admin"
	_binds(binding, rights)
}

_binds(binding, rights) if {
	some group in binding.groups
	group in rights.groups
}

_binds(binding, rights) if rights.username in binding.users

# The rights after are surely less than those before. An access policy may stand in for a group.
weaker(cluster, before, after) if {
	after.level != "unknown"
	not is_admin(cluster, after, "after")
	_falls_short(cluster, before, after)
}

_falls_short(cluster, before, _) if is_admin(cluster, before, "before")

_falls_short(_, before, after) if {
	before.level == "node"
	after.level != "node"
}

# Hybrid nodes have no instance to be named after, and EC2 nodes no session name of their own.
_falls_short(_, before, after) if {
	[before.level, after.level] == ["node", "node"]
	before.type != after.type
	"HYBRID_LINUX" in {before.type, after.type}
}

_falls_short(_, before, after) if {
	before.level == "limited"
	after.level == "none"
}

_falls_short(_, before, after) if {
	before.level == "limited"
	count(after.policies) == 0
	count(lost_groups(before, after)) > 0
}

lost_groups(before, after) := [group |
	some group in before.groups
	not group in after.groups
	not startswith(group, "system:")
]

rights_text(rights) := "no rights" if {
	rights.level == "none"
} else := "a hybrid node's rights" if {
	rights.type == "HYBRID_LINUX"
} else := "a node's rights" if {
	rights.level == "node"
} else := listed(array.concat([policy.name | some policy in rights.policies], rights.groups))

fate(principal) := "will be locked out of" if principal.after.level == "none"

else := "will lose rights on"

# The grant through which the principal got in before the plan, or else its first one.
former_grant(principal) := grant(principal, principal.before.via) if principal.before.via != "none"

else := principal.grants[0]

grant_label(g) := label(g, "the access entry that EKS made") if {
	g.kind == "entry"
	g.origin == "eks"
} else := label(g, "its access entry") if {
	g.kind == "entry"
} else := label(g, "aws-auth")

# What a principal loses its rights through: a binding that goes while its grant stays, or else the grant.
lost_through(cluster, principal) := binding if {
	binding := _lost_binding(cluster, principal)
} else := former_grant(principal)

# Says what the plan does to that.
loss_step(cluster, principal) := step(
	binding,
	"",
	$"{binding.address} stops binding {principal.name} to {binding.role}",
) if {
	binding := _lost_binding(cluster, principal)
} else := step(g, _grant_attribute[g.kind], $"{grant_label(g)} {_loss(principal, g)}") if {
	g := former_grant(principal)
}

_lost_binding(cluster, principal) := [b | some b in cluster.bindings; not b.after; _binds(b, principal.before)][0] if {
	object.remove(principal.before, {"level"}) == object.remove(principal.after, {"level"})
}

_grant_attribute := {"entry": "principal_arn", "aws-auth": "data", "creator": ""}

_loss(principal, g) := $"names {principal.name}, which is deleted" if {
	not principal.after.exists
} else := $"drops the row of {principal.name}" if {
	[g.kind, g.after.status] == ["aws-auth", "absent"]
} else := $"stops granting {principal.name} access" if {
	g.after.status == "absent"
} else := $"no longer works for {principal.name}: it is {g.after.status}" if {
	g.after.status != "active"
} else := $"leaves {principal.name} with {rights_text(g.after)}"

# An entry whose principal is unknown until the apply may be anyone's.
has_unknown_principal(cluster) if "unknown" in {principal.kind | some principal in cluster.principals}

# Every node group and Fargate profile of a cluster. EKS creates aws-auth for the first of them.
managed_compute(cluster, side) := [use |
	some principal in cluster.principals
	some use in uses(principal, {"node-group", "fargate"}, side)
]

modes := {"CONFIG_MAP": 0, "API_AND_CONFIG_MAP": 1, "API": 2}

mode_step(cluster) := step(
	cluster, "access_config.authentication_mode",
	$"{cluster.address} changes authentication_mode from {cluster.before.mode} to {cluster.after.mode}",
)

# How many steps the mode moves, on a cluster that stays.
mode_distance(cluster) := modes[cluster.after.mode] - modes[cluster.before.mode] if cluster.action == "update"
