# METADATA
# title: IAM users get no access
# description: A user has long-lived keys, so people and pipelines come in through roles.
package eksgate.rules.no_iam_users

# A user who had access before is marked existing, which is a warning and does not block.
deny contains {
	"msg": $"{principal.name} is not a role, and has access to {cluster.name}",
	"fix": "grant the access to a role that it can assume",
	"cluster": cluster.id,
	"principal": principal.arn,
	"existing": principal.before.via != "none",
} if {
	some cluster in input.eks.clusters
	some principal in cluster.principals
	principal.kind in {"user", "root"}
	principal.after.via != "none"
}
