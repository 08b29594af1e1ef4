# METADATA
# title: aws-auth is patched before anything has created it
# description: >-
#   EKS creates aws-auth only for a managed node group or a Fargate profile. Without one, a patch fails, and a job
#   never runs.
# custom:
#   family: aws-auth
#   level: error
#   supersedes:
#   - last-admin-removed
#   - runner-locked-out
#   - node-access-lost
#   - aws-auth-scripted
#   - aws-auth-overwritten
#   - access-unknown
package eksgate.rules.aws_auth_missing

import data.eksgate.lib

deny contains lib.on_cluster(c, writer, "", {
	"msg": $"the apply will stop: {writer.address} {problem[0]} cluster {c.name}",
	"chain": array.concat(
		[lib.live_step("the cluster has no aws-auth") | c.live.aws_auth],
		[lib.step(writer, "", problem[1])],
	),
	"fix": problem[2],
	"edits": array.slice(problem, 3, 4),
}) if {
	some c in input.eks.clusters
	some writer in c.aws_auth
	writer.action in lib.adds
	absent(c)
	not created_by_another(c, writer)
	problem := fault(c, writer, lib.managed_compute(c, "after"))
}

absent(c) if c.action == "create"

absent(c) if {
	c.live.aws_auth
	not "live" in {writer.origin | some writer in c.aws_auth}
}

created_by_another(c, writer) if {
	some other in c.aws_auth
	other != writer
	other.after.exists
	other.method != "patch"
}

fault(c, writer, compute) := [
	"can never run on",
	"the job needs a node, and no node can join until aws-auth exists",
	"create aws-auth with kubernetes_config_map_v1, or give the nodes an access entry",
] if {
	writer.in_cluster
	count(compute) == 0
	not "node" in {p.after.level | some p in c.principals}
} else := [
	"patches an aws-auth that will not exist on",
	"EKS creates it only for a managed node group or a Fargate profile, and never in API mode",
	"create it with kubernetes_config_map_v1 instead, or use access entries",
	lib.remark(writer, "make its type kubernetes_config_map_v1, and leave force out"),
] if {
	writer.method == "patch"
	never_made(c, compute)
} else := [
	"patches aws-auth before EKS has created it on",
	$"it does not wait for {lib.addresses(compute)}, for which EKS creates it",
	$"make it wait for {lib.block_address(compute[0])}",
	lib.depend(writer, compute[0]),
] if {
	writer.method == "patch"
	not writer.in_cluster
	writer.order.exact
	count(writer.order.after) == 0
	compute[0].plan == writer.plan
}

never_made(_, compute) if count(compute) == 0

never_made(c, _) if c.after.mode == "API"
