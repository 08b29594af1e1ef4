# METADATA
# description: OIDC identity providers.
# custom:
#   types: [aws_eks_identity_provider_config]
package eksgate.constraints.identity_provider

import data.eksgate.check
import data.eksgate.lib
import input.after

# METADATA
# title: its issuer is the cluster's own
# custom:
#   attribute: oidc.issuer_url
#   only: create
#   rule: identity-provider-invalid
#   error: issuer URL must differ from the cluster
#   fix: name your identity provider's issuer, or remove the resource. IRSA does not need it
#   source: guide/authenticate-oidc-identity-provider
#   both: {aws_eks_cluster.this.identity.oidc.issuer: "https://oidc.eks.us-east-1.amazonaws.com/id/A"}
#   bad: {oidc.issuer_url: "https://oidc.eks.us-east-1.amazonaws.com/id/A"}
#   good: {oidc.issuer_url: "https://login.example.com"}
identity_provider_own_issuer contains "names the cluster's own issuer" if {
	lib.is_own_issuer(input.cluster, input.dependency)
}

# METADATA
# title: its issuer is not an HTTPS URL
# custom:
#   attribute: oidc.issuer_url
#   only: create
#   rule: identity-provider-invalid
#   level: error
#   fix: give an issuer_url that begins with https://
#   source: bench-eks/idp-issuer-url-https
#   bad: {oidc.issuer_url: "http://login.example.com"}
#   good: {oidc.issuer_url: "https://login.example.com"}
identity_provider_not_https contains "has an issuer without https://" if {
	check.unlike(after.oidc[0].issuer_url, `^https://`)
}

# METADATA
# title: a prefix is reserved for Kubernetes
# custom:
#   attribute: oidc.groups_prefix
#   with: [oidc.username_prefix]
#   only: create
#   error: is reserved for Kubernetes system use
#   fix: 'choose another prefix, such as oidc:'
#   source: bench-eks/idp-username-prefix-system
#   bad: {oidc.groups_prefix: "system:"}
#   good: {oidc.groups_prefix: "oidc:"}
identity_provider_prefix_reserved contains {"why": $"has the {name} system:", "attribute": $"oidc.{name}"} if {
	some name, "system:" in prefixes
}

# METADATA
# title: a prefix holds one that is reserved for Kubernetes
# custom:
#   attribute: oidc.groups_prefix
#   with: [oidc.username_prefix]
#   only: create
#   fix: 'choose another prefix, such as oidc:'
#   source: eks/OidcIdentityProviderConfig
#   bad: {oidc.username_prefix: "system:sso:"}
#   good: {oidc.username_prefix: "sso:"}
identity_provider_prefix_holds_reserved contains {"why": $"has the {name} {prefix}", "attribute": $"oidc.{name}"} if {
	some name, prefix in prefixes
	contains(prefix, "system:")
	prefix != "system:"
}

prefixes[name] := after.oidc[0][name] if some name in ["groups_prefix", "username_prefix"]
