# METADATA
# title: aws-auth is created, and is there already
# description: >-
#   EKS creates aws-auth for the first managed node group or Fargate profile, so creating it again stops the apply.
# custom:
#   family: aws-auth
#   level: error
#   supersedes:
#   - last-admin-removed
#   - runner-locked-out
#   - node-access-lost
#   - access-unknown
package eksgate.rules.aws_auth_exists

import data.eksgate.lib

creations contains [c, writer] if {
	some c in input.eks.clusters
	some writer in c.aws_auth
	[writer.action, writer.method] == ["create", "create"]
	not writer.vanished
}

deny contains finding(c, writer, "will", why) if {
	some [c, writer] in creations
	why := certain(c, writer)
}

warn contains finding(c, writer, "may", why) if {
	some [c, writer] in creations
	not certain(c, writer)
	why := likely(c, writer)
}

certain(c, writer) := $"{lib.label(other, "the live cluster")} has it already" if {
	other := [w | some w in c.aws_auth; w != writer; w.before.exists; w.action != "delete"][0]
} else := $"EKS made it for {lib.use_label(use)}" if {
	not c.live.aws_auth
	c.before.mode in {"CONFIG_MAP", "API_AND_CONFIG_MAP"}
	use := lib.managed_compute(c, "before")[0]
} else := $"it waits for {lib.listed(writer.order.after)}, for which EKS makes it" if {
	count(writer.order.after) > 0
	c.after.mode != "API"
}

likely(c, writer) := $"nothing orders it before {lib.addresses(racing)}, for which EKS makes it" if {
	c.after.mode != "API"
	racing := [use | some use in lib.managed_compute(c, "after"); not use.address in writer.order.before]
	count(racing) > 0
	not c.live.aws_auth
} else := "the cluster lives in another state, and has it if it ever had a managed node group" if {
	c.address == ""
	not c.live.aws_auth
}

finding(c, writer, verb, why) := lib.on_cluster(c, writer, "", object.union(fix(c, writer), {
	"msg": $"the apply {verb} stop: {writer.address} creates aws-auth, which {verb} be there already on cluster {c.name}",
	"chain": array.concat(
		[lib.step(writer, "", why)],
		[lib.live_step("kube-system/aws-auth is there") | "live" in {w.origin | some w in c.aws_auth}],
	),
}))

fix(c, writer) := {"fix": concat(" ", [
	$"make the node groups and Fargate profiles depend on {lib.block_address(writer)},",
	"and not the reverse",
])} if {
	c.action == "create"
} else := {
	"fix": "import the ConfigMap, and add to your code the rows that the next plan would delete",
	"edits": lib.advice([lib.imported(writer, import_id(writer))]),
}

import_id(writer) := "apiVersion=v1,kind=ConfigMap,namespace=kube-system,name=aws-auth" if {
	writer.type == "kubernetes_manifest"
} else := "kube-system/aws-auth"
