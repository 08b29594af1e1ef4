# METADATA
# title: No principal of another account gets access
# description: Only the cluster's own account and those in trusted_accounts may have a grant.
package eksgate.rules.cross_account

trusted_accounts := {"111122223333"}

# Where no plan reveals an account, it is "" for a cluster and "*" for a principal.
unknown := {"", "*"}

deny contains {
	"msg": $"{principal.name} of account {principal.account} has access to {cluster.name}",
	"fix": "have it assume a role in the cluster's account, or add its account to trusted_accounts",
	"cluster": cluster.id,
	"principal": principal.arn,
	"existing": principal.before.via != "none",
} if {
	some cluster in input.eks.clusters
	not cluster.account in unknown
	some principal in cluster.principals
	principal.after.via != "none"
	principal.account != cluster.account
	not principal.account in unknown
	not principal.account in trusted_accounts
}
