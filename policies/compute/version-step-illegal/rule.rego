# METADATA
# title: A version change takes a step that EKS refuses
# description: >-
#   The control plane moves one minor version at a time, and nodes may neither lead it nor trail it by more than
#   three.
# custom:
#   family: compute
#   level: error
package eksgate.rules.version_step_illegal

import data.eksgate.lib

moved contains [c, distance] if {
	some c in input.eks.clusters
	c.action == "update"
	distance := lib.minor(c.after.version) - lib.minor(c.before.version)
	distance != 0
}

deny contains on_version(
	c,
	$"the apply will stop: cluster {c.name} cannot go from {c.before.version} to {c.after.version} in one step",
	{
		"chain": [{"text": text} |
			some version in steps
			moves := lib.must_move(c, version)
			count(moves) > 0
			text := $"for {version}, move {concat(", ", moves)}"
		],
		"fix": $"upgrade in separate applies, and bring the nodes along each time: {concat(", then ", steps)}",
		"edits": lib.advice([lib.put(c, "version", steps[0])]),
	},
) if {
	some [c, distance] in moved
	distance > 1
	steps := [sprintf("1.%d", [n]) | some n in numbers.range(lib.minor(c.before.version) + 1, lib.minor(c.after.version))]
}

deny contains on_version(
	c,
	$"the apply will stop: cluster {c.name} cannot go back from {c.before.version} to {c.after.version}",
	{
		"fix": $"keep {c.before.version}. EKS may have upgraded the cluster by itself. An older version needs a new cluster",
		"edits": lib.advice([lib.put(c, "version", c.before.version)]),
	},
) if {
	some [c, distance] in moved
	distance < -1
}

deny contains on_version(c, $"the apply will stop: EKS will not roll cluster {c.name} back to {c.after.version}", {
	"chain": [lib.live_step(reading(insight)) | some insight in failing(c, "ROLLBACK_READINESS")],
	"fix": "mend what the insights name, or set force_update_version",
}) if {
	some [c, -1] in moved
	rollback_refused(c)
}

warn contains on_version(
	c,
	$"cluster {c.name} goes back to {c.after.version}, which EKS allows only for 7 days after an upgrade",
	{
		"chain": [],
		"fix": $"check the date of the upgrade with aws eks list-updates. After that time, keep {c.before.version}",
	},
) if {
	some [c, -1] in moved
	not rollback_refused(c)
}

warn contains on_version(c, $"EKS reports that cluster {c.name} is not ready for {c.after.version}", {
	"chain": [lib.live_step(reading(insight)) | some insight in insights],
	"fix": "mend what the insights name first. They do not stop the upgrade, and can lag by up to 30 days",
}) if {
	some [c, 1] in moved
	insights := [i | some i in failing(c, "UPGRADE_READINESS"); i.status == "ERROR"; i.version in {"", c.after.version}]
	count(insights) > 0
}

skewed contains [c, group, skew] if {
	some c in input.eks.clusters
	c.after.exists
	some group in c.node_groups
	skew := skew_of(c, group)
	not skips_versions(c)
}

deny contains skew_finding(c, group, skew, "will") if {
	some [c, group, skew] in skewed
	skew.certain
}

warn contains skew_finding(c, group, skew, "may") if {
	some [c, group, skew] in skewed
	not skew.certain
}

misfits contains [c, addon] if {
	some c in input.eks.clusters
	some addon in c.addons
	count(addon.offered) > 0
	not addon.after.version in array.concat(addon.offered, [""])
}

deny contains misfit(c, addon, "the apply will stop: ") if {
	some [c, addon] in misfits
	addon.after.version != addon.before.version
}

warn contains misfit(c, addon, "") if {
	some [c, addon] in misfits
	addon.after.version == addon.before.version
}

skips_versions(c) if abs(lib.minor(c.after.version) - lib.minor(c.before.version)) > 1

failing(c, category) := [i | some i in c.live.insights; i.category == category; i.status in {"ERROR", "UNKNOWN"}]

reading(insight) := $"the insight \"{insight.name}\" is at {insight.status}: {insight.reason}"

rollback_refused(c) if {
	count(failing(c, "ROLLBACK_READINESS")) > 0
	not c.after.forces_update
}

on_version(c, msg, finding) := lib.on_cluster(c, c, "version", object.union(finding, {
	"msg": msg,
	"chain": array.concat(
		[lib.step(c, "version", $"{c.address} changes its version, which the provider sends before any other change to it")],
		object.get(finding, "chain", []),
	),
}))

# Where the nodes end, or else where they stand while only one of the two has moved.
skew_of(c, group) := object.union(skew, {"certain": true}) if {
	skew := gap(c, c.after.version, group.after.version)
} else := object.union(skew, {"certain": group.to_cluster == "after"}) if {
	group.action == "update"
	group.to_cluster != "before"
	c.action == "update"
	c.before.version != c.after.version
	skew := gap(c, c.after.version, group.before.version)
} else := object.union(skew, {"certain": false, "unordered": true}) if {
	"version" in group.sent
	group.to_cluster == "race"
	skew := gap(c, c.before.version, group.after.version)
	skew.leads
}

gap(c, control_plane, nodes) := {
	"control_plane": control_plane,
	"nodes": nodes,
	"leads": behind < 0,
	"behind": behind,
} if {
	behind := lib.minor(control_plane) - lib.minor(nodes)
	not behind in numbers.range(0, c.max_skew)
}

skew_finding(c, group, skew, verb) := lib.on_cluster(c, place(c, group), "version", {
	"msg": concat(" ", [
		$"{lead_in(c, group, verb)}node group {group.name} at {skew.nodes}",
		$"{relation(skew)} cluster {c.name} at {skew.control_plane}",
	]),
	"existing": untouched(c, group),
	"chain": array.flatten([
		[lib.step(c, "version", $"{c.address} moves to {c.after.version}") | c.before.version != c.after.version],
		lib.step(group, "version", $"{lib.group_label(group)} is at {skew.nodes} at that point"),
	]),
	"fix": way_through(c, skew),
})

default untouched(_, _) := false

untouched(c, group) if [c.before.version, group.before.version] == [c.after.version, group.after.version]

lead_in(c, group, verb) := "" if untouched(c, group)

else := $"the apply {verb} stop: "

place(c, group) := c if group.address == ""

else := group

relation(skew) := "is ahead of" if skew.leads

else := $"is {skew.behind} minor versions behind"

way_through(c, skew) := "take cluster_name from the cluster, so that the group waits for its upgrade" if {
	skew.unordered
} else := $"take the group back to {c.after.version} first, in an apply of its own" if {
	skew.leads
	lib.minor(c.after.version) < lib.minor(c.before.version)
} else := $"keep the group at {skew.control_plane} until the control plane has moved" if {
	skew.leads
} else := $"upgrade the group to {c.before.version} first, in an apply of its own, and the control plane after that"

misfit(c, addon, lead) := lib.on_cluster(c, place(c, addon), "addon_version", {
	"msg": $"{lead}EKS does not offer {addon.name} {addon.after.version} for cluster {c.name} at {c.after.version}",
	"chain": [lib.live_step($"it offers {lib.listed(addon.offered)}")],
	"fix": $"choose one of those, such as {addon.offered[0]}",
})
