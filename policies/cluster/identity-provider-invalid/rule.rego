# METADATA
# title: EKS will refuse an OIDC identity provider
# description: >-
#   The issuer is the cluster's own or is not HTTPS, or the provider is created while its namesake is still there.
# custom:
#   family: cluster
#   level: error
#   supersedes:
#   - identity-provider-change
package eksgate.rules.identity_provider_invalid

import data.eksgate.lib

associated contains [c, provider] if {
	some c in input.eks.clusters
	some provider in c.dependencies
	provider.kind == "identity-provider"
	provider.after.exists
}

# What is wrong with the provider itself is for the constraints that name this rule.
deny contains lib.on_cluster(c, provider, "oidc.issuer_url", {
	"msg": $"the apply will stop: EKS will refuse {provider.address} on cluster {c.name}",
	"chain": [lib.step(provider, "oidc.issuer_url", "it is created while the old one is still there")],
	"fix": "take create_before_destroy off it",
}) if {
	some [c, provider] in associated
	provider.action in lib.adds
	provider.create_first
}

deny contains lib.on_cluster(c, c, "version", {
	"msg": $"the apply will stop: EKS will not upgrade cluster {c.name} to {c.after.version}",
	"chain": [lib.step(
		provider,
		"oidc.issuer_url",
		$"{lib.label(provider, provider.name)} uses the cluster's own issuer",
	)],
	"fix": "remove the identity provider first. IRSA does not need it",
}) if {
	some [c, provider] in associated
	not provider.action in lib.adds
	c.before.version != c.after.version
	lib.is_own_issuer(c, provider)
}
