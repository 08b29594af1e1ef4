# METADATA
# title: Nodes have two security groups with the cluster's tag
# description: >-
#   Load balancer controllers open their ports on the one group of a node that has the tag, and give up if there are
#   two.
# custom:
#   family: network
#   level: warning
package eksgate.rules.load_balancer_group_ambiguous

import data.eksgate.lib

warn contains lib.on_cluster(c, culprit(tagged), "", {
	"msg": concat(" ", [
		$"load balancers cannot register the nodes of {lib.listed(tagged.nodes)}:",
		$"several of their groups have the tag of cluster {c.name}",
	]),
	"existing": tagged.before,
	"chain": [step |
		some group in tagged.groups
		step := lib.step(group, "tags", $"{lib.group_name(group)} has the tag kubernetes.io/cluster/{c.name}")
	],
	"fix": "take the tag off all but one of the groups, or give the nodes only one of them",
}) if {
	some c in input.eks.clusters
	some tagged in c.tagged_groups
}

culprit(tagged) := [group | some group in tagged.groups; not group.own; group.action != "none"][0] if {
	tagged.action == "none"
} else := tagged
