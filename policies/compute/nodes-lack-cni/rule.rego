# METADATA
# title: New nodes wait for a CNI that waits for them
# description: >-
#   A node is not ready without a CNI, the plugin that gives pods their addresses, so its group fails after about 20
#   minutes.
# custom:
#   family: compute
#   level: error
package eksgate.rules.nodes_lack_cni

import data.eksgate.lib

# The managed groups that are the first nodes of a cluster without a CNI.
pioneers contains [c, groups, plugins] if {
	some c in input.eks.clusters
	c.after.exists
	not c.after.bootstraps_addons
	c.address != ""
	not had_nodes(c)
	groups := [g | some g in lib.staffed(c, "after"); g.kind == "node-group"; g.action in lib.adds]
	count(groups) > 0
	plugins := lib.doing(c, "vpc-cni")
}

deny contains deadlock(c, group, plugins[0], "will") if {
	some [c, groups, plugins] in pioneers
	c.action in lib.adds
	group := stuck(groups, plugins)[0]
}

# Someone may have installed one by hand since the cluster was made.
warn contains deadlock(c, group, plugins[0], "may") if {
	some [c, groups, plugins] in pioneers
	not c.action in lib.adds
	group := stuck(groups, plugins)[0]
}

warn contains lib.on_cluster(c, groups[0], "", {
	"msg": $"the nodes of {groups[0].name} may never become ready: cluster {c.name} has no CNI in sight",
	"chain": [lib.step(
		c,
		"bootstrap_self_managed_addons",
		$"{c.address} installs none, as bootstrap_self_managed_addons is off",
	)],
	"fix": concat(" ", [
		"add the vpc-cni add-on, and let nothing make it wait for nodes.",
		"In terraform-aws-modules/eks, set before_compute = true on it",
	]),
	"edits": lib.advice([lib.add(c, ["resource", "aws_eks_addon", "vpc_cni"], [
		["cluster_name", lib.reference(c, "name", c)],
		["addon_name", "vpc-cni"],
	])]),
}) if {
	some [c, groups, []] in pioneers
}

had_nodes(c) if {
	lib.stays(c)
	count(lib.staffed(c, "before")) > 0
}

stuck(groups, plugins) := [group |
	count(plugins) > 0
	some group in groups
	every plugin in plugins {
		group.address in plugin.order.after
	}
]

deadlock(c, group, plugin, verb) := lib.on_cluster(c, plugin, "depends_on", {
	"msg": concat(" ", [
		$"the apply {verb} stop: the nodes of {group.name} cannot become ready,",
		$"as {plugin.name} waits for them on cluster {c.name}",
	]),
	"chain": [
		lib.step(c, "bootstrap_self_managed_addons", $"{c.address} installs no CNI, as bootstrap_self_managed_addons is off"),
		lib.step(plugin, "depends_on", $"{plugin.address} brings one, but only after {group.address}"),
		lib.step(group, "", "the group fails after about 20 minutes, and leaves a cluster with no working nodes"),
	],
	"fix": fix(plugin),
	"edits": edits(plugin, group),
})

fix(plugin) := $"let {plugin.name} go first. In terraform-aws-modules/eks, set before_compute = true on it" if {
	plugin.kind == "addon"
} else := $"let {plugin.name} go first, and set wait = false on it, as its pods have nowhere to run yet"

edits(plugin, group) := array.concat(
	[lib.drop(waiter(plugin, group), "depends_on", lib.ref(lib.dependency(group, waiter(plugin, group))))],
	[lib.put(plugin, "wait", false) | plugin.kind == "release"],
)

# From inside a module, a plugin cannot name a group outside it. Then it is the module that waits.
waiter(plugin, group) := object.union(lib.root_of(plugin.plan), {"address": plugin.module}) if {
	[call.instance_key | some call in plugin.module_calls] == [""]
	not lib.calls_from(group, plugin)
} else := plugin
