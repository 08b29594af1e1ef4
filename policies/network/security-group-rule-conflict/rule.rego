# METADATA
# title: Two security group rules collide
# description: >-
#   EC2 refuses a rule that the group has already, and a group's inline rules erase those of other resources.
# custom:
#   family: network
#   level: error
package eksgate.rules.security_group_rule_conflict

import data.eksgate.lib

conflicts contains [c, same[0]] if {
	some c in input.eks.clusters
	some key in {key_of(conflict) | some conflict in c.rule_conflicts}
	same := [conflict | some conflict in c.rule_conflicts; key_of(conflict) == key]
}

key_of(conflict) := [conflict.kind, conflict.presumed, conflict.plan, conflict.address]

deny contains finding(c, conflict, $"the apply will stop: {conflict.address} repeats a rule of cluster {c.name}", {
	"chain": [holder_step(conflict), lib.step(conflict, "", "EC2 refuses it again, with InvalidPermission.Duplicate")],
	"fix": duplicate_fix(conflict),
	"edits": [lib.unset(conflict, "lifecycle.create_before_destroy") | conflict.other.address == conflict.address],
}) if {
	some [c, conflict] in conflicts
	conflict.kind == "duplicate"
	not conflict.presumed
}

warn contains finding(
	c,
	conflict,
	$"the apply may stop: {conflict.address} repeats a rule that EKS gives cluster {c.name}",
	{
		"outcome": "presumed duplicate",
		"chain": [
			lib.step(conflict, "", $"EKS makes the rule for {words(conflict)} itself, though an older cluster may lack it"),
			lib.step(conflict, "", "EC2 refuses it again, with InvalidPermission.Duplicate"),
		],
		"fix": "drop the rule if the group has it, or import it. --live reads the group's rules",
	},
) if {
	some [c, conflict] in conflicts
	conflict.presumed
}

deny contains finding(c, conflict, $"{eraser(conflict)} {lib.listed(addresses)}, on cluster {c.name}", {
	"outcome": $"erased {concat(" ", addresses)}",
	"chain": array.concat(
		[holder_step(one) | some one in array.slice(erased, 0, 5)],
		[lib.step(conflict, conflict.direction, $"{conflict.address} revokes every rule that it does not list")],
	),
	"fix": keeping(conflict),
}) if {
	some [c, conflict] in conflicts
	conflict.kind == "erased"
	erased := [one | some one in c.rule_conflicts; key_of(one) == key_of(conflict)]
	addresses := {one.other.address | some one in erased}
}

warn contains finding(
	c,
	conflict,
	$"the apply may stop, and leave cluster {c.name} without the rule for {words(conflict)}",
	{
		"chain": [
			lib.step(conflict.other, "", $"{conflict.other.address} {lib.done[conflict.other.action]}"),
			lib.step(
				conflict,
				"",
				$"{conflict.address} makes the same rule. If that comes first, it fails, and the delete still runs",
			),
		],
		"fix": "keep the rule where it is, use a moved block, or take the old one out of the state and import the new one",
	},
) if {
	some [c, conflict] in conflicts
	conflict.kind == "race"
}

warn contains finding(c, conflict, $"the next apply will erase {conflict.address}, on cluster {c.name}", {
	"chain": [lib.step(
		conflict.other,
		conflict.direction,
		$"{conflict.other.address} revokes every rule that it does not list",
	)],
	"fix": keeping(conflict),
}) if {
	some [c, conflict] in conflicts
	conflict.kind == "mixed"
}

eraser(conflict) := $"{conflict.address} erases" if conflict.exclusive

else := $"the inline rules of {conflict.address} erase"

keeping(conflict) := $"add the rule's ID to {conflict.direction}_rule_ids, or remove its resource" if conflict.exclusive

else := "write all the rules of a group in one form: inline, or as resources of their own"

finding(c, conflict, msg, details) := lib.on_cluster(
	c,
	conflict,
	"",
	object.union({"msg": msg, "outcome": conflict.kind}, details),
)

words(conflict) := $"{conflict.direction} {ports(conflict)} with {conflict.peer}"

ports(conflict) := "of all traffic" if {
	conflict.protocol == "all"
} else := $"on {conflict.protocol} {conflict.from_port}" if {
	conflict.from_port == conflict.to_port
} else := $"on {conflict.protocol} {conflict.from_port}-{conflict.to_port}"

holder_step(conflict) := lib.step(
	conflict.other,
	"",
	$"{lib.label(conflict.other, "the group")} has the rule for {words(conflict)}",
)

duplicate_fix(conflict) := "take create_before_destroy off it, or give each range a rule of its own" if {
	conflict.other.address == conflict.address
} else := "import the rule that is there, or drop one of the two. Taking away the last inline block revokes nothing"
