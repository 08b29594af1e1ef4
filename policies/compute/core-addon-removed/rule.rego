# METADATA
# title: A core add-on is removed from a running cluster
# description: >-
#   Deleting vpc-cni, coredns or kube-proxy without preserve removes its software from the nodes.
# custom:
#   family: compute
#   level: error
package eksgate.rules.core_addon_removed

import data.eksgate.lib

removed contains [c, addon, substitutes] if {
	some c in input.eks.clusters
	lib.stays(c)
	some addon in c.addons
	addon.without != ""
	addon.action in lib.removes
	not addon.before.preserve
	not addon.vanished
	not lib.only_auto_mode(c)
	substitutes := [a | some a in lib.doing(c, addon.name); a.kind != "addon"]
}

deny contains finding(c, addon, msg, duration(addon)) if {
	some [c, addon, []] in removed
	msg := $"cluster {c.name} will lose {addon.name}{duration(addon)}, so {addon.without}"
}

warn contains finding(
	c,
	addon,
	$"cluster {c.name} loses {addon.name}, and {substitutes[0].name} has to take over",
	"substituted",
) if {
	some [c, addon, substitutes] in removed
	count(substitutes) > 0
}

duration(addon) := " until it is installed again" if addon.after.exists

else := ""

finding(c, addon, msg, outcome) := lib.on_cluster(c, addon, "", object.union(fix(addon), {
	"msg": msg,
	"outcome": outcome,
	"chain": array.concat(lib.trace_steps(addon.plan, addon.trace), [lib.step(addon, "", cause(addon))]),
}))

cause(addon) := $"{addon.address} {lib.done[addon.action]}, and its state does not have preserve"

fix(addon) := {"fix": "move the add-on in the state, so that it is not deleted", "edits": [lib.moved(old, new)]} if {
	[old, new] := lib.readdressing(addon)
} else := {"fix": "undo what forces the replacement, or set preserve = true in an earlier apply"} if {
	addon.after.exists
} else := {
	"fix": concat(" ", [
		"to keep the software running, set preserve = true in an earlier apply,",
		"or only remove the add-on from the state",
	]),
	"edits": lib.advice([lib.removed(addon)]),
}
