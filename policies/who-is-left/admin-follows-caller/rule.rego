# METADATA
# title: Cluster admin moves to whoever ran the plan
# description: >-
#   An admin entry takes its principal from the caller, so each identity that plans takes it from the last.
# custom:
#   family: who-is-left
#   level: warning
package eksgate.rules.admin_follows_caller

import data.eksgate.lib

warn contains lib.on_principal(c, p, entry, "principal_arn", {
	"msg": $"the admin entry of {p.name} on cluster {c.name} moves to {caller.name}, who ran this plan",
	"chain": [lib.step(entry, "principal_arn", $"{entry.address} takes its principal from the caller's identity")],
	"fix": concat(" ", [
		"list the admins by ARN.",
		"In terraform-aws-modules/eks, turn enable_cluster_creator_admin_permissions off and use access_entries",
	]),
}) if {
	some c in input.eks.clusters
	some caller in c.principals
	caller.runner
	taken := lib.grant(caller, "entry")
	taken.from_caller
	some p in c.principals
	some entry in p.grants
	entry.action == "delete"
	entry.before.level == "admin"
	takes_over(caller, taken, entry)
}

takes_over(caller, _, entry) if caller.arn == entry.successor

# The block is keyed by ARN, so one instance goes and another comes.
takes_over(caller, taken, entry) if {
	taken.action == "create"
	lib.block_address(taken) == lib.block_address(entry)
	some key in lib.instance_keys(taken)
	contains(key, caller.arn)
}
