# METADATA
# title: Access policies are scoped to namespaces
# description: Only the platform team's roles may hold an access policy on the whole cluster.
package eksgate.rules.namespace_scoped

deny contains {
	"msg": $"{principal.name} holds {association.policy.name} on the whole of {cluster.name}",
	"fix": "set the type of access_scope to namespace, and list the namespaces",
	"cluster": cluster.id,
	"principal": principal.arn,
	"plan": association.plan,
	"address": association.address,
	"existing": association.before,
} if {
	some cluster in input.eks.clusters
	some principal in cluster.principals
	not startswith(principal.name, "role/platform-")

	# Auto Mode's nodes need their policy on the whole cluster.
	principal.after.level != "node"
	some association in principal.associations
	association.after
	association.policy.scope == "cluster"
}
