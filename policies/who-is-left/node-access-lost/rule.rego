# METADATA
# title: Nodes cannot join or stay
# description: >-
#   A role that nodes or Fargate pods still use loses its grant, never gets one, or gets one of the wrong type.
# custom:
#   family: who-is-left
#   level: error
package eksgate.rules.node_access_lost

import data.eksgate.lib

ec2 := ["EC2_LINUX", "EC2_WINDOWS", "EC2", "HYBRID_LINUX", "HYPERPOD_LINUX"]

# The types of grant that work for each use, the usual one first.
types := {
	"node-group": ec2,
	"self-managed": ec2,
	"karpenter": ec2,
	"fargate": ["FARGATE_LINUX"],
	"auto-mode": ["EC2"],
	"node-class": ["EC2"],
}

types_for(p, use) := ["EC2_WINDOWS"] if {
	use.windows
} else := ["EC2_WINDOWS"] if {
	p.before.type == "EC2_WINDOWS"
	use.kind in {"self-managed", "karpenter"}
	use.before
} else := types[use.kind]

unserved contains [c, p, users] if {
	some c in input.eks.clusters
	some p in c.principals
	users := [use |
		some use in p.uses
		use.after
		use.kind in lib.node_kinds
		not serves(p, use)
	]
	count(users) > 0
	c.after.exists
	p.after.exists
}

serves(p, _) if p.after.level == "unknown"

serves(p, use) if {
	"system:masters" in p.after.groups
	"system:nodes" in p.after.groups
	not use.windows
}

serves(p, use) if {
	p.after.level == "node"
	p.after.type in types_for(p, use)
}

# One role has one grant, so a role that serves two kinds of node is left as it is.
serves(p, use) if {
	p.after.level == "node"
	p.after.type == p.before.type
	use.before
}

deny contains finding(c, p, users, $"nodes that run as {p.name} will be refused by cluster {c.name}", false) if {
	some [c, p, users] in unserved
	by_this_plan(p, users)
	in_sight(c, p)
}

deny contains finding(c, p, users, $"nodes that run as {p.name} are refused by cluster {c.name}", true) if {
	some [c, p, users] in unserved
	not by_this_plan(p, users)
	in_sight(c, p)
}

# An entry of type EC2 gives Auto Mode's nodes no rights by itself.
deny contains lib.on_principal(c, p, lost, "", {
	"msg": $"nodes that run as {p.name} will lose AmazonEKSAutoNodePolicy, and be refused by cluster {c.name}",
	"chain": [lib.step(
		lost,
		"",
		$"{lib.label(lost, "the association")} {lib.done[lost.action]}, while the entry of type EC2 stays",
	)],
	"fix": "keep the association for as long as a node class names the role",
}) if {
	some c in input.eks.clusters
	c.after.auto_mode
	some p in c.principals
	p.after.type == "EC2"
	some lost in p.associations
	[lost.policy.name, lost.action] == ["AmazonEKSAutoNodePolicy", "delete"]
	not lib.retired(p)
}

warn contains finding(c, p, users, $"nodes that run as {p.name} have no known grant on cluster {c.name}", false) if {
	some [c, p, users] in unserved
	by_this_plan(p, users)
	not in_sight(c, p)
	not lib.has_unknown_principal(c)
}

warn contains lib.on_principal(c, p, lib.former_grant(p), "", {
	"msg": $"any node that still runs as {p.name} will be refused by cluster {c.name}",
	"chain": [lib.loss_step(c, p)],
	"fix": "check that no node uses the role, such as one that Karpenter or another state launched",
}) if {
	some c in input.eks.clusters
	some p in c.principals
	p.before.level == "node"
	loses_known_grant(p)
	p.after.exists
	count(p.uses) == 0
}

warn contains lib.on_principal(c, p, group, "", {
	"msg": $"EKS will remove the row of {p.name} from aws-auth on cluster {c.name}, though other nodes use it",
	"chain": [lib.step(group, "", $"{group.address}, the last managed node group with that role, is destroyed")],
	"fix": "apply a second time at once to write the row again, or give the other nodes a role of their own first",
}) if {
	some c in input.eks.clusters
	c.after.mode == "CONFIG_MAP"
	some p in c.principals
	p.after.level == "node"
	count(lib.uses(p, {"node-group"}, "after")) == 0
	count(lib.uses(p, lib.node_kinds, "after")) > 0
	group := lib.uses(p, {"node-group"}, "before")[0]
}

loses_known_grant(p) if not p.after.level in {"node", "unknown"}

# EKS has made an entry beside the row only if the role is that of a managed node group.
loses_known_grant(p) if {
	[p.before.via, p.after.level] == ["aws-auth", "unknown"]
	lib.grant(p, "entry").origin == "eks"
}

by_this_plan(p, _) if p.before.level == "node"

by_this_plan(_, users) if {
	some use in users
	not use.before
}

by_this_plan(p, _) if {
	some g in p.grants
	g.before != g.after
}

# A grant that was never in sight may be kept in another state, or by hand.
in_sight(_, p) if count(p.grants) > 0

in_sight(c, _) if {
	c.action == "create"
	not lib.has_unknown_principal(c)
	not "script" in {w.writes | some w in c.aws_auth}
	not leaves_aws_auth_to_others(c)
}

in_sight(c, _) if {
	c.live.entries
	c.live.aws_auth
}

in_sight(c, _) if {
	c.after.mode == "CONFIG_MAP"
	some writer in c.aws_auth
	"mapRoles" in writer.after.keys
}

# Only aws-auth can admit nodes here, so if no resource writes it, a later step is meant to.
leaves_aws_auth_to_others(c) if [c.after.mode, c.aws_auth] == ["CONFIG_MAP", []]

finding(c, p, users, msg, existing) := lib.on_principal(c, p, place(p, users), "", object.union(fix(c, p, wanted), {
	"msg": msg,
	"existing": existing,
	"chain": array.concat(
		grant_steps(c, p),
		[shown |
			some use in users
			shown := lib.step(use, "", $"{lib.use_label(use)} uses the role, which needs a grant of type {types_for(p, use)[0]}")
		],
	),
})) if {
	wanted := types_for(p, users[0])[0]
}

grant_steps(c, p) := [lib.loss_step(c, p)] if count(p.grants) > 0

grant_steps(c, p) := lib.if_surveyed(c, $"no access entry and no row of aws-auth names {p.name}") if {
	count(p.grants) == 0
}

place(p, users) := changed if {
	changed := [g | some g in p.grants; g.address != ""; g.action != "none"][0]
} else := users[0]

fix(c, p, wanted) := {"fix": $"set the entry's type to {wanted}", "edits": [lib.put(entry, "type", wanted)]} if {
	p.after.via == "entry"
	entry := lib.grant(p, "entry")
	entry.address != ""
} else := {
	"fix": "keep the role's access entry or its row of aws-auth, or give it one",
	"edits": lib.granting(c, p, {"level": "node", "type": wanted, "groups": []}),
}
