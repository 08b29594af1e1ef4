package eksgate.lib

# The minor number of a version such as 1.33. It is undefined for any other text.
minor(version) := to_number(substring(version, 2, -1)) if regex.match(`^1\.\d+$`, version)

# The cluster is there before and after, and is the same one.
stays(cluster) if {
	cluster.before.exists
	cluster.after.exists
	not cluster.action in adds
}

# The groups that have nodes on a side, or may have.
staffed(cluster, side) := [group |
	some group in cluster.node_groups
	group[side].exists
	group[side].desired != 0
	group[side].max != 0
]

profiles(cluster, side) := [profile | some profile in cluster.fargate_profiles; profile[side]]

# What may do a core job after the apply.
doing(cluster, job) := [addon | some addon in cluster.addons; addon.after.exists; job in addon.provides]

# Nodes that no group in sight holds: Karpenter's, single instances, or a group in another state.
has_other_nodes(cluster) if {
	not "self-managed" in {group.kind | some group in cluster.node_groups}
	some principal in cluster.principals
	principal.after.level == "node"
	count(uses(principal, managed_kinds, "after")) == 0
}

only_auto_mode(cluster) if {
	cluster.after.auto_mode
	count(staffed(cluster, "after")) + count(profiles(cluster, "after")) == 0
	count([use |
		some principal in cluster.principals
		some use in uses(principal, {"karpenter", "self-managed"}, "after")
	]) == 0
}

group_label(group) := label(group, $"node group {group.name}")

# Says where a failure of a group's change leaves the cluster.
half_done(cluster, group) := [step(cluster, "version", text) |
	text := $"by then {cluster.address} has moved to {cluster.after.version}, and stays there"
	cluster.action == "update"
	cluster.before.version != cluster.after.version
	group.to_cluster == "after"
]

# An identity provider names its cluster's own issuer, which Kubernetes allowed before 1.30.
is_own_issuer(cluster, provider) if {
	provider.after.issuer != ""
	trim_suffix(provider.after.issuer, "/") == cluster.after.issuer
	not regex.match(`^1\.[12]\d$`, cluster.after.version)
}
