package eksgate.lib

admin := {"level": "admin", "type": "STANDARD", "groups": []}

# The edits that give a principal the rights in a way that the cluster's mode reads.
granting(cluster, principal, rights) := new_entry(cluster, principal, rights) if {
	cluster.after.mode != "CONFIG_MAP"
} else := [append(writer, "data.mapRoles", _row(principal, rights))] if {
	principal.kind == "role"
	writer := [w |
		some w in cluster.aws_auth
		w.after.exists
		w.writes != "script"
		w.address != ""
		"mapRoles" in w.after.keys
	][0]
} else := advice([put({"plan": cluster.plan, "address": "aws-auth"}, "row", _row(principal, rights))])

_row(principal, rights) := {
	$"{principal.kind}arn": regex.replace(principal.arn, `:role/.*/`, ":role/"),
	"username": row[0],
	"groups": row[1],
} if {
	row := object.get(_rows, rights.type, [bare_name(principal), ["system:masters"]])
}

_rows := {
	"EC2_LINUX": ["system:node:{{EC2PrivateDNSName}}", ["system:bootstrappers", "system:nodes"]],
	"EC2_WINDOWS": [
		"system:node:{{EC2PrivateDNSName}}",
		["system:bootstrappers", "system:nodes", "eks:kube-proxy-windows"],
	],
	"HYBRID_LINUX": ["system:node:{{SessionName}}", ["system:bootstrappers", "system:nodes"]],
	"FARGATE_LINUX": ["system:node:{{SessionName}}", ["system:bootstrappers", "system:nodes", "system:node-proxier"]],
}

# Likewise, unless it is deleted, or keeps an entry, beside which there can be no second.
regrant(cluster, principal, rights) := [] if grant(principal, "entry").after.status != "absent"

else := [] if not principal.after.exists

else := granting(cluster, principal, rights)

# An access entry for the root module. It takes over from one that the plan destroys: the two would race otherwise.
new_entry(cluster, principal, rights) := array.flatten([
	edit,
	kept,
	_kept_policies(cluster, principal, new, policies),
]) if {
	root := root_of(cluster.plan)
	name := identifier($"{cluster.name}_{bare_name(principal)}")
	new := {"address": $"aws_eks_access_entry.{name}", "module": "", "block_name": name, "instance_key": ""}
	policies := [policy | policy := _policy_for(rights)]
	edit := _grant(cluster, root, new, policies, {
		"label": name,
		"cluster": reference(cluster, "name", root),
		"principal": reference(principal, "arn", root),
		"type": rights.type,
		"groups": rights.groups,
		"username": concat(
			"",
			[rights.username | regex.match(`^[\w.@-]+(:|$)`, rights.username); not startswith(rights.username, "arn:")],
		),
		"depends_on": concat("", [dependency(old, root) | old := grant(principal, "entry"); old.successor != ""]),
	})
	kept := [moved(old, new) |
		some old in principal.grants
		[old.kind, old.action, old.successor, old.plan] == ["entry", "delete", "", cluster.plan]
		not old.address in {"", new.address}
	]
}

# A policy for an entry that the user has already.
associated(cluster, principal, entry, policy) := array.concat(
	[_association(cluster, entry, policy)],
	_kept_policies(cluster, principal, entry, [policy]),
)

_association(cluster, entry, policy) := _grant(cluster, entry, entry, [policy], {"entry": local_address(entry)})

_grant(cluster, beside, entry, policies, fields) := {
	"op": "grant", "plan": beside.plan, "module": beside.module,
	"grant": object.union(fields, {"policies": [written |
		some policy in policies
		written := {
			"label": _association_name(entry), "scope": "cluster",
			"arn": $"arn:{split(cluster.id, ":")[1]}:eks::aws:cluster-access-policy/{policy}",
		}
	]}),
}

_kept_policies(cluster, principal, entry, policies) := [moved(old, new) |
	some old in principal.associations
	[old.action, old.plan, entry.module] == ["delete", cluster.plan, ""]
	old.policy.name in policies
	grant(principal, "entry").successor == ""
	new := {"address": $"aws_eks_access_policy_association.{_association_name(entry)}"}
	not old.address in {"", new.address}
]

_association_name(entry) := $"{instance_name(entry)}_access"

_policy_for(rights) := "AmazonEKSClusterAdminPolicy" if rights.level == "admin"

_policy_for(rights) := "AmazonEKSAutoNodePolicy" if rights.type == "EC2"

# The edits that raise an entry which the user has already to the given rights.
top_up(cluster, entry, rights) := [] if {
	entry.address == ""
} else := [put(entry, "type", rights.type)] if {
	rights.level == "node"
} else := [] if {
	# An entry has each policy once, so a second association would overwrite the author's.
	rights.level == "admin"
	"AmazonEKSClusterAdminPolicy" in {policy.name | some policy in entry.after.policies}
} else := [_association(cluster, entry, "AmazonEKSClusterAdminPolicy")] if {
	rights.level == "admin"
} else := [put(entry, "kubernetes_groups", array.concat(entry.after.groups, lost_groups(rights, entry.after)))]
