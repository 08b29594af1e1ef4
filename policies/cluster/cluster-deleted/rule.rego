# METADATA
# title: The cluster is destroyed
# description: >-
#   The cluster and everything in it is destroyed.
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
#   - provider-ambient-kubeconfig
package eksgate.rules.cluster_deleted

import data.eksgate.lib

deny contains lib.on_cluster(c, c, "", {
	"msg": $"cluster {c.name} will be destroyed with everything in it",
	"chain": array.concat(
		[lib.step(c, "", $"{c.address} is destroyed")],
		[lib.step(c, "", "deletion protection will stop that, but only after the node groups have gone") |
			c.before.deletion_protection
		],
	),
	"fix": concat(" ", [
		"if this is a teardown, accept the finding.",
		"Otherwise restore it, or remove it from the state with its roles, entries, nodes and network",
	]),
	"edits": lib.advice([object.union(lib.removed(holder(c)), {"remark": $"once nothing declares {holder(c).address}"})]),
}) if {
	some c in input.eks.clusters
	c.action == "delete"
	c.successor == ""
}

# A module takes with it what the cluster needs.
holder(c) := c if c.module == ""

else := {"plan": c.plan, "address": c.module}
