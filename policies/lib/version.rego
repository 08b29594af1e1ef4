package eksgate.lib

# The minor number of a release that is numbered like Kubernetes, such as v1.33.0-eksbuild.2.
release_minor(release) := to_number(regex.find_all_string_submatch_n(`^v?1\.(\d+)`, release, 1)[0][1])

# The first release of Karpenter that supports a version of Kubernetes, where the given one is older.
karpenter_needed(release, kubernetes) := minimum if {
	minimum := data.dated.karpenter.minimum[kubernetes]
	release != ""
	_numbers(release) < _numbers(minimum)
}

_numbers(release) := [to_number(part) | some part in split(release, ".")]

# What has to move so that a cluster can go on to a version, by the versions that it runs today.
must_move(cluster, kubernetes) := array.flatten([
	[$"first Karpenter to {needed}" |
		some scaler in cluster.autoscalers
		scaler.name == "karpenter"
		needed := karpenter_needed(scaler.before, kubernetes)
		not _moved_earlier(cluster, kubernetes)
	],
	[$"first node group {group.name} to {minor_before(kubernetes)}" |
		some group in cluster.node_groups
		_falls_behind(cluster, minor(group.before.version), kubernetes)
	],
	[$"first kube-proxy to {minor_before(kubernetes)}" |
		some addon in cluster.addons
		[addon.kind, addon.name] == ["addon", "kube-proxy"]
		_falls_behind(cluster, release_minor(addon.before.version), kubernetes)
	],
	[$"then the cluster autoscaler to {kubernetes}" |
		some scaler in cluster.autoscalers
		scaler.name == "cluster-autoscaler"
	],
])

minor_before(kubernetes) := sprintf("1.%d", [minor(kubernetes) - 1])

_moved_earlier(cluster, kubernetes) if {
	minor_before(kubernetes) != cluster.before.version
	data.dated.karpenter.minimum[kubernetes] == data.dated.karpenter.minimum[minor_before(kubernetes)]
}

# What is brought up to the control plane at one step lasts for as many more as it may trail.
_falls_behind(cluster, trailing, kubernetes) if {
	first := max([trailing + cluster.max_skew, minor(cluster.before.version)]) + 1
	minor(kubernetes) >= first
	(minor(kubernetes) - first) % cluster.max_skew == 0
}
