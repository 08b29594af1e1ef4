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

deny contains lib.on_cluster(c, provider, "oidc.issuer_url", {
	"msg": $"the apply will stop: EKS will refuse {provider.address} on cluster {c.name}",
	"chain": [lib.step(provider, "oidc.issuer_url", problem[0])],
	"fix": problem[1],
}) if {
	some [c, provider] in associated
	provider.action in lib.adds
	problem := fault(c, provider)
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
	own_issuer(c, provider)
}

fault(c, provider) := [
	"its issuer is the cluster's own",
	"name your identity provider's issuer, or remove the resource. IRSA does not need it",
] if {
	own_issuer(c, provider)
} else := ["its issuer is not an HTTPS URL", "give an issuer_url that begins with https://"] if {
	provider.after.issuer != ""
	not startswith(provider.after.issuer, "https://")
} else := ["it is created while the old one is still there", "take create_before_destroy off it"] if {
	provider.create_first
}

# Kubernetes allowed it before 1.30.
own_issuer(c, provider) if {
	provider.after.issuer != ""
	trim_suffix(provider.after.issuer, "/") == c.after.issuer
	not regex.match(`^1\.[12]\d$`, c.after.version)
}
