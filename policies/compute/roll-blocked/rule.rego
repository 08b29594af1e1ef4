# METADATA
# title: Something stands in the way of a roll
# description: >-
#   A disruption budget allows no eviction, or a subnet has no room for what an upgrade adds for a while.
# custom:
#   family: compute
#   level: warning
package eksgate.rules.roll_blocked

import data.eksgate.lib

# No plan shows on which nodes the budget's pods run, so this is no error.
warn contains lib.on_cluster(c, rolls[0], "", {
	"msg": $"the roll of {names} on cluster {c.name} stops at the first pod of disruption budget {budget.name}",
	"outcome": budget.name,
	"chain": [
		cause(rolls[0]),
		lib.step(budget, "spec", $"{lib.label(budget, budget.name)} allows no eviction: {budget.reason}"),
		lib.step(rolls[0], "", "EKS tries to drain the node for 15 minutes, and then fails with PodEvictionFailure"),
	],
	"fix": "first give that workload another ready replica, or loosen its budget. force_update_version would ignore it",
}) if {
	some c in input.eks.clusters
	rolls := [row | some row in c.disruption.impact; drains(row)]
	names := lib.listed([row.name | some row in rolls])
	some budget in c.disruption.strict_budgets
}

warn contains lib.on_cluster(c, row, "", {
	"msg": $"{deed(row)} on cluster {c.name} may run out of addresses in {lib.listed(subnets)}",
	"outcome": "addresses",
	"chain": array.concat([cause(row)], [shortage(subnet) | some subnet in row.cramped]),
	"fix": "free some addresses first, as by scaling down, or move to larger subnets",
}) if {
	some c in input.eks.clusters
	some row in c.disruption.impact
	subnets := [subnet.subnet | some subnet in row.cramped]
	count(subnets) > 0
}

drains(row) if {
	row.kind == "node-group"
	row.effect == "roll"
	row.nodes > 0
	not row.ignores_budgets
}

cause(row) := lib.step({"plan": row.plan, "address": row.cause_address}, row.cause_attribute, row.cause)

deed(row) := "the upgrade of the control plane" if row.effect == "upgrade"

else := $"the roll of node group {row.name}"

shortage(subnet) := lib.live_step($"{subnet.subnet} has {subnet.free} free, and about {subnet.needed} are needed")
