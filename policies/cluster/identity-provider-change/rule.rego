# METADATA
# title: An OIDC identity provider changes
# description: >-
#   Associating or removing one takes up to 40 minutes each way, interrupts sign-in, and blocks other updates of
#   the cluster.
# custom:
#   family: cluster
#   level: warning
package eksgate.rules.identity_provider_change

import data.eksgate.lib

warn contains lib.on_cluster(c, changes[0], "", {
	"msg": $"the OIDC identity provider of cluster {c.name} changes, which is slow and interrupts sign-in through it",
	"chain": [shown |
		some provider in changes
		shown := lib.step(provider, "", $"{provider.address} {lib.done[provider.action]}")
	],
	"fix": "apply it apart from other updates of the cluster, and keep an admin who signs in through IAM",
}) if {
	some c in input.eks.clusters
	c.action != "create"
	changes := [provider |
		some provider in c.dependencies
		provider.kind == "identity-provider"
		provider.action in {"create", "replace", "delete"}
	]
	count(changes) > 0
}
