# METADATA
# title: A provider is fed from a cluster in the same state
# description: >-
#   That works until the cluster is replaced. Through a data source that refers to it, any change breaks the plan.
# custom:
#   family: providers
#   level: note
package eksgate.rules.provider_from_cluster_output

import data.eksgate.lib

postponable(provider) := [source |
	some setting in provider.settings
	some source in setting.sources
	source.postponable
]

warn contains lib.on_provider(provider, "", {
	"msg": $"the next change to the cluster can postpone {source.address}, and leave {provider.address} unconfigured",
	"existing": count(lib.refreshed(provider)) > 0,
	"chain": [lib.step(
		{"plan": provider.plan, "address": source.address},
		"name",
		$"{source.address} depends on the cluster in this state",
	)],
	"fix": "feed the provider from the cluster's own attributes or its module's outputs, and sign in with exec",
}) if {
	some provider in input.eks.providers
	source := postponable(provider)[0]
}

# One note for a cluster, however many providers it feeds.
note contains lib.on_provider(provider, "host", {
	"msg": $"{provider.address} takes its host from {source.address}, which works until the cluster is replaced",
	"fix": concat(" ", [
		"nothing has to change now.",
		"To be safe when the cluster is replaced, keep it and its contents in separate states",
	]),
}) if {
	some pairs in fed
	[provider, source] := min(pairs)
}

fed[[provider.plan, provider.cluster]] contains [object.filter(provider, {"plan", "address", "cluster"}), source] if {
	some provider in input.eks.providers
	count(postponable(provider)) == 0
	source := [s | some s in lib.setting(provider, "host").sources; not s.data][0]
}
