# METADATA
# title: An add-on has no nodes to run on
# description: >-
#   An add-on that runs as a Deployment stays degraded without nodes, and its creation times out after 20 minutes.
# custom:
#   family: compute
#   level: error
package eksgate.rules.addon_lacks_nodes

import data.eksgate.lib

homeless contains [c, addon, compute] if {
	some c in input.eks.clusters
	c.address != ""
	not c.after.auto_mode
	some addon in c.addons
	addon.needs_nodes
	addon.action in lib.adds
	compute := array.concat(lib.staffed(c, "after"), lib.profiles(c, "after"))
	every member in compute {
		member.address in addon.order.before
	}
	not has_instances(c)
}

deny contains deadlock(c, addon, compute, "will") if {
	some [c, addon, compute] in homeless
	count(compute) > 0
	c.action in lib.adds
}

# An older cluster may have nodes in another state.
warn contains deadlock(c, addon, compute, "may") if {
	some [c, addon, compute] in homeless
	count(compute) > 0
	not c.action in lib.adds
}

warn contains lib.on_cluster(c, addon, "", {
	"msg": $"add-on {addon.name} may never become active: the new cluster {c.name} has no nodes in sight",
	"chain": [lib.step(addon, "", $"{addon.address} runs as a Deployment, and its creation times out after 20 minutes")],
	"fix": "add a node group or a Fargate profile, and make the add-on depend on it",
}) if {
	some [c, addon, []] in homeless
	c.action in lib.adds
}

has_instances(c) if {
	lib.has_other_nodes(c)
	some p in c.principals
	count(lib.uses(p, {"self-managed"}, "after")) > 0
}

deadlock(c, addon, compute, verb) := lib.on_cluster(c, compute[0], "depends_on", {
	"msg": concat(" ", [
		$"the apply {verb} stop: add-on {addon.name} has nowhere to run,",
		$"as all compute of cluster {c.name} waits for it",
	]),
	"chain": [
		lib.step(addon, "", $"{addon.address} runs as a Deployment, and is degraded until its pods run"),
		lib.step(
			compute[0],
			"depends_on",
			$"{lib.addresses(compute)} waits for it, so it times out and leaves a cluster with no nodes",
		),
	],
	"fix": concat(" ", [
		$"make {addon.name} wait for the nodes, and not the reverse.",
		"In terraform-aws-modules/eks, take before_compute off it",
	]),
	"edits": array.concat(
		[lib.drop(member, "depends_on", lib.ref(lib.dependency(addon, member))) | some member in compute],
		[lib.depend(addon, compute[0])],
	),
})
