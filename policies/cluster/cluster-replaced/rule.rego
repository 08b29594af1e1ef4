# METADATA
# title: The cluster is replaced
# description: >-
#   An attribute that cannot change in place makes Terraform destroy the cluster, with everything in it.
# custom:
#   family: cluster
#   level: error
#   supersedes:
#   - identity
#   - who-is-left
#   - workloads
#   - access-entries
#   - aws-auth
#   - authentication-mode
#   - endpoint-unreachable
#   - kms-key-lost
#   - irsa-provider-removed
#   - identity-provider-change
#   - identity-provider-invalid
#   - provider-from-cluster-output
#   - provider-token-expires
package eksgate.rules.cluster_replaced

import data.eksgate.lib

deny contains lib.on_cluster(c, c, attribute(c), object.union(fix(c), {
	"msg": $"cluster {c.name} {outcome(c)}",
	"chain": array.concat(lib.trace_steps(c.plan, c.trace), [lib.step(c, attribute(c), cause(c))]),
})) if {
	some c in input.eks.clusters
	replaced(c)
}

replaced(c) if c.action == "replace"

replaced(c) if c.successor != ""

attribute(c) := c.replace_paths[0] if count(c.replace_paths) > 0

else := ""

outcome(c) := "is to be replaced create-first, so the apply will stop on its name, half done" if {
	c.create_first
	c.successor == ""
} else := "will be destroyed with everything in it, and created anew"

cause(c) := $"{c.address} is replaced because of {lib.listed(c.replace_paths)}" if {
	count(c.replace_paths) > 0
} else := $"{c.address} is created while {lib.readdressing(c)[0].address}, of the same name, is destroyed" if {
	lib.readdressing(c)
} else := $"{c.address} is tainted, or replaced on request or by a trigger"

creator_admin := "bootstrap_cluster_creator_admin_permissions"

# Attributes that count only when a cluster is created, and so are safe to ignore.
bootstrap := {
	$"access_config.{creator_admin}": $"access_config[0].{creator_admin}",
	"bootstrap_self_managed_addons": "bootstrap_self_managed_addons",
}

fix(c) := {"fix": "add a moved block for the cluster, so that it is not recreated", "edits": [lib.moved(old, new)]} if {
	[old, new] := lib.readdressing(c)
} else := {"fix": "drop the -replace or the trigger, or run terraform untaint"} if {
	count(c.replace_paths) == 0
} else := {
	"fix": "ignore that one attribute, which counts only at creation, or move to a release of the module that does",
	"edits": [lib.append(c, "lifecycle.ignore_changes", lib.ref(spelling)) | some spelling in ignored],
} if {
	ignored := [spelling | some path, spelling in bootstrap; path in c.replace_paths]
	count(ignored) == count(c.replace_paths)
} else := role_fix(c) if {
	role_fix(c)
} else := {
	"fix": concat(" ", [
		$"keep {lib.listed(c.replace_paths)} as it is, and known while planning.",
		"To change it, build a second cluster beside this one",
	]),
	"edits": lib.advice([lib.put(c, "name", c.name) | "name" in c.replace_paths]),
}

role_fix(c) := {
	"fix": $"keep the name of {role.name}: a cluster cannot move to another role",
	"edits": lib.keep_name(role),
} if {
	role := [p |
		some p in c.principals
		p.successor != ""
		some use in p.uses
		use.before
		{"cluster": "role_arn", "auto-mode": "compute_config.node_role_arn"}[use.kind] in c.replace_paths
	][0]
} else := {
	"fix": concat(" ", [
		$"keep role_arn at {c.before.role}: move the role in the state, and keep its name.",
		"A module may take that as iam_role_name",
	]),
	"edits": lib.advice(array.concat(
		[lib.moved(old, new)],
		lib.keep_name(object.union(old, object.filter(new, {"address", "fixed_name"}))),
	)),
} if {
	"role_arn" in c.replace_paths
	old := [p | some p in c.principals; p.arn == c.before.role; p.action == "delete"][0]
	new := [p | some p in c.principals; p.action == "create"; count(lib.uses(p, {"cluster"}, "after")) > 0][0]
} else := {
	"fix": $"keep role_arn at {c.before.role}, and keep that role",
	"edits": lib.advice([lib.put(c, "role_arn", c.before.role)]),
} if {
	"role_arn" in c.replace_paths
}
