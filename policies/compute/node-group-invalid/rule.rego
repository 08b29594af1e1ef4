# METADATA
# title: EKS will refuse a node group
# description: >-
#   Its sizes contradict each other, its image does not exist for its version, or a setting conflicts with its launch
#   template.
# custom:
#   family: compute
#   level: error
package eksgate.rules.node_group_invalid

import data.eksgate.lib

faults contains [c, group, problem] if {
	some c in input.eks.clusters
	some group in c.node_groups
	group.kind == "node-group"
	count(group.sent) > 0
	problem := fault(c, group)
}

deny contains finding(c, group, problem, "will") if some [c, group, problem] in faults

warn contains object.union(finding(c, group, conflict(group, clash), "may"), {"outcome": clash.template_attribute}) if {
	some c in input.eks.clusters
	some group in c.node_groups
	some clash in group.conflicts
	clash.template_attribute in unconfirmed
}

# The user guide prohibits these, and does not say that EKS refuses them.
unconfirmed := {"instance_initiated_shutdown_behavior", "hibernation_options"}

# In the order in which the provider sends them: image and template first, and sizes last.
fault(c, group) := {
	"attribute": "ami_type",
	"why": $"asks for {group.after.ami_type} at {group.after.version}, and those images end at {group.after.last_version}",
	"fix": concat(" ", [
		$"keep this group at {group.after.last_version},",
		"add a group with AL2023 or Bottlerocket beside it, and then remove this one",
	]),
} if {
	sends_image(group)
	lib.minor(group.after.version) > lib.minor(group.after.last_version)
} else := {
	"attribute": "release_version",
	"why": concat(" ", [
		$"sends the release {group.after.release},",
		$"which belongs to {group.after.release_version}, for {group.after.version}",
	]),
	"fix": $"choose a release of {group.after.version}, or leave release_version out to get the latest",
} if {
	"release_version" in group.sent
	lib.minor(group.after.release_version) != lib.minor(group.after.version)
	not may_follow_release(c, group)
} else := conflict(group, refused[0]) if {
	refused := [clash | some clash in group.conflicts; not clash.template_attribute in unconfirmed]
	count(refused) > 0
} else := size_fault(c, group, group.after) if {
	"scaling_config" in group.sent
	group.after.desired >= 0
}

sends_image(group) if group.action in lib.adds

sends_image(group) if {
	some attribute in group.sent
	attribute in {"version", "release_version"}
}

# Sent alone, a release of the cluster's version may take the group there.
may_follow_release(c, group) if {
	group.action == "update"
	not "version" in group.sent
	group.after.release_version == c.after.version
}

conflict(group, clash) := {
	"attribute": "launch_template",
	"why": concat(" ", [
		$"uses {group.after.template}, which sets {clash.template_attribute}.",
		"A managed group does not allow that there",
	]),
	"fix": $"take {clash.template_attribute} out of the launch template",
	"edits": [lib.unset({"plan": group.plan, "address": group.after.template}, clash.template_attribute)],
} if {
	clash.attribute == ""
} else := {
	"attribute": clash.attribute,
	"why": $"sets {clash.attribute} beside a launch template",
	"fix": $"move the setting into the launch template, as {in_template[clash.attribute]}",
	"edits": lib.advice([lib.unset(group, clash.attribute)]),
} if {
	clash.template_attribute == ""
} else := {
	"attribute": clash.attribute,
	"why": $"sets {clash.attribute}, while {group.after.template} sets {clash.template_attribute}",
	"fix": "keep only one of the two settings, either on the node group or in the launch template",
	"edits": [object.union(lib.unset(group, clash.attribute), {"advice": clash.template_attribute != "image_id"})],
}

in_template := {"disk_size": "block_device_mappings", "remote_access": "key_name"}

size_fault(c, group, size) := {
	"attribute": "scaling_config.min_size",
	"why": $"sends a minimum of {size.min} with a desired size of {size.desired}{held(group)}",
	"fix": resize(c, group, size.min, "raise"),
} if {
	size.min > size.desired
} else := {
	"attribute": "scaling_config.max_size",
	"why": $"sends a maximum of {size.max} with a desired size of {size.desired}{held(group)}",
	"fix": resize(c, group, size.max, "lower"),
} if {
	size.max >= 0
	size.desired > size.max
}

keeps_desired(group) if [group.action, group.before.desired] == ["update", group.after.desired]

held(group) := ", which stays as it is, as it does under ignore_changes" if keeps_desired(group)

else := ""

resize(c, group, size, verb) := concat(" ", [
	$"{verb} the desired size first, then plan again: aws eks update-nodegroup-config --cluster-name {lib.shell(c.name)}",
	$"--nodegroup-name {lib.shell(group.name)} --scaling-config {sizes(group, size)}",
]) if {
	keeps_desired(group)
} else := $"{verb} desired_size to {size}"

sizes(group, size) := $"maxSize={size},desiredSize={size}" if {
	size > group.before.max
} else := $"minSize={size},desiredSize={size}" if {
	size < group.before.min
} else := $"desiredSize={size}"

finding(c, group, problem, verb) := lib.on_cluster(c, group, problem.attribute, {
	"msg": $"the apply {verb} stop: EKS {verb} refuse node group {group.name} of cluster {c.name}",
	"chain": array.flatten([
		lib.step(group, problem.attribute, $"{group.address} {problem.why}"),
		lib.half_done(c, group),
		[lib.step(group, "", "by then the old group and its nodes are gone") |
			group.action == "replace"
			not group.create_first
		],
	]),
	"fix": problem.fix,
	"edits": object.get(problem, "edits", []),
})
