# METADATA
# title: Nobody new becomes an admin of production
# description: A reviewer has to accept each new admin of a cluster whose name begins with prod.
package eksgate.rules.new_admin

deny contains {
	"msg": $"{row.principal} becomes an admin of {row.cluster}",
	"fix": "grant less, or have a reviewer accept this finding",
	"cluster": row.cluster,
	"principal": row.principal,
} if {
	some row in input.eks.access
	startswith(row.cluster, "prod")
	row.before != "admin"
	row.after == "admin"
}
