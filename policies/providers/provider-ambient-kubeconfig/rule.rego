# METADATA
# title: A provider follows the current kubeconfig context
# description: >-
#   The current context is whatever the machine last used, which may be another cluster.
# custom:
#   family: providers
#   level: warning
package eksgate.rules.provider_ambient_kubeconfig

import data.eksgate.lib

warn contains lib.on_provider(provider, "config_path", {
	"msg": $"{provider.address} talks to whichever cluster the machine it runs on points at",
	"existing": count(lib.changing(provider)) == 0,
	"chain": [lib.step(
		provider,
		"config_path",
		$"{provider.address} names no host and no context, and manages {lib.addresses(provider.objects)}",
	)],
	"fix": "set host and cluster_ca_certificate from the cluster, or at least set config_context",
}) if {
	some provider in input.eks.providers
	count(provider.objects) > 0
	every setting in provider.settings {
		not setting.name in {"host", "config_context", "config_context_cluster"}
	}
	has_ambient_source(provider)
}

has_ambient_source(provider) if provider.settings[_].name in {"config_path", "config_paths"}

has_ambient_source(provider) if provider.type == "kubectl"

has_ambient_source(provider) if provider.declared

has_ambient_source(provider) if count(lib.refreshed(provider)) > 0
