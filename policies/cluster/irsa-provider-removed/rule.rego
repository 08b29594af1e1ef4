# METADATA
# title: The cluster's IAM OIDC provider is removed
# description: >-
#   Pods that assume a role through their service account lose their AWS access.
# custom:
#   family: cluster
#   level: error
#   supersedes:
#   - workload-access-lost
package eksgate.rules.irsa_provider_removed

import data.eksgate.lib

removed contains [c, provider] if {
	some c in input.eks.clusters
	some provider in c.dependencies
	provider.kind == "irsa"
	not provider.after.exists
}

deny contains finding(
	c,
	provider,
	$"pods of cluster {c.name} will no longer be able to assume {lib.listed(roles)}",
) if {
	some [c, provider] in removed
	roles := [regex.replace(arn, `^.*:`, "") | some arn in provider.after.trusted_by]
	count(roles) > 0
}

warn contains finding(
	c,
	provider,
	$"cluster {c.name} loses its IAM OIDC provider, which roles in other states may trust",
) if {
	some [c, provider] in removed
	count(provider.after.trusted_by) == 0
}

finding(c, provider, msg) := lib.on_cluster(c, provider, "", {
	"msg": msg,
	"outcome": lib.extent(provider.after.trusted_by),
	"chain": [lib.step(provider, "", $"{provider.address}, the provider for the cluster's issuer, is destroyed")],
	"fix": "keep the provider until every role has moved to Pod Identity. To stop managing it, remove it from the state",
	"edits": lib.advice([lib.removed(provider)]),
})
