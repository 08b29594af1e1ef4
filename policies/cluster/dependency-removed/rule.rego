# METADATA
# title: Something is removed while the cluster still uses it
# description: >-
#   A subnet, security group, launch template, instance profile or the like is deleted or replaced while a cluster,
#   node group or profile that stays still names it.
# custom:
#   family: cluster
#   level: error
package eksgate.rules.dependency_removed

import data.eksgate.lib

# What follows from each kind of loss. AWS refuses to delete some things while they are in use, and not others.
harm := {
	"subnet": concat(" ", [
		"AWS refuses to delete a subnet that holds network interfaces, so the apply stops halfway.",
		"If it holds none, it goes, and later launches and upgrades fail",
	]),
	"security group": "AWS refuses to delete a group that is on a network interface, so the apply stops halfway",
	"policy": "IAM refuses to delete a policy that is attached, so the apply stops halfway",
	"placement group": "AWS refuses to delete a placement group that has instances, so the apply stops halfway",
	"launch configuration": "AWS refuses to delete a launch configuration that is in use, so the apply stops halfway",
	"instance profile": "running nodes lose their credentials, and no new node can be launched",
	"KMS key": "no new node can be launched, as its disk cannot be encrypted",
}

deny contains finding(c, lost, users) if {
	some c in input.eks.clusters
	some lost in c.lost_dependencies
	users := [user | some user in lost.users; is_stranded(lost, user)]
	count(users) > 0
}

# Whether the old object is in use at that moment is not in the plan: a cluster has interfaces in only some subnets.
warn contains finding(c, lost, users) if {
	some c in input.eks.clusters
	some lost in c.lost_dependencies
	every user in lost.users { not is_stranded(lost, user) }
	users := [user | some user in lost.users; is_at_risk(lost, user)]
	count(users) > 0
}

is_stranded(_, user) if {
	user.stays
	not user.name_is_reused
}

is_stranded(lost, user) if {
	user.stays
	lost.kind in {"policy", "placement group", "launch configuration"}
}

is_at_risk(lost, user) if {
	not user.stays
	lost.kind in {"subnet", "security group"}
}

is_at_risk(lost, user) if {
	user.stays
	lost.kind == "instance profile"
}

finding(c, lost, users) := lib.on_cluster(c, lost, "", object.union(fix(lost, users[0]), {
	"msg": $"{lost.address} {fate(lost)} while cluster {c.name} still uses it",
	"chain": array.flatten([
		lib.trace_steps(lost.plan, lost.trace),
		lib.step(lost, cause(lost), $"{lost.kind} {lost.name} {fate(lost)}"),
		[use(user) | some user in users],
		[onward(next) | some next in users[0].through],
		lib.step({"plan": "", "address": ""}, "", object.get(harm, lost.kind, "no new node can be launched")),
	]),
}))

cause(lost) := "is_enabled" if lost.action == "update"

else := object.get(lost, ["replace_paths", 0], "")

fate(lost) := "is disabled" if lost.action == "update"

else := lib.done[lost.action]

use(user) := lib.step(user, user.attribute, $"{name} still names it in {user.attribute}") if {
	user.stays
	name := lib.label(user, $"{user.kind} {user.name}")
} else := lib.step(user, user.attribute, $"{user.address} lets go of it only after Terraform has tried to destroy it")

onward(next) := lib.step(next, "", $"{next.address} uses that")

fix(lost, user) := {"fix": "keep it enabled"} if {
	lost.action == "update"
} else := {
	"fix": "give it create_before_destroy, so that its users move first",
	"edits": [lib.put(lost, "lifecycle.create_before_destroy", true)],
} if {
	not user.stays
	"name" in lost.replace_paths # or else the new one would find the name taken
} else := {"fix": $"add a new {lost.kind}, move what uses the old one, and remove that in a later apply"} if {
	lost.action == "replace"
} else := {
	"fix": "move what uses it first, and remove it in a later apply. To stop managing it, remove it from the state",
	"edits": lib.advice([lib.removed(lost)]),
}
