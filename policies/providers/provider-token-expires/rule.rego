# METADATA
# title: A 15-minute token is frozen into the plan
# description: >-
#   aws_eks_cluster_auth is read while planning, so a review or a slow cluster update outlasts its token.
# custom:
#   family: providers
#   level: warning
package eksgate.rules.provider_token_expires

import data.eksgate.lib

warn contains lib.on_provider(provider, "token", {
	"msg": $"the token of {provider.address} expires 15 minutes after the plan, and the apply needs it for {lib.addresses(objects)}",
	"chain": [lib.step({"plan": provider.plan, "address": source.address}, "", $"{source.address} was read while planning")],
	"fix": "sign in with exec in place of token, so that each request gets a fresh one",
	"hcl": lib.edit(provider, lib.exec_block(lib.provider_cluster_name(provider))),
}) if {
	some provider in input.eks.providers
	token := lib.setting(provider, "token")
	count(token.trace) == 0
	source := [s | some s in token.sources; s.type == "aws_eks_cluster_auth"][0]
	objects := lib.changing(provider)
	count(objects) > 0
}
