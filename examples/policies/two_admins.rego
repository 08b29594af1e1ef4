# METADATA
# title: A cluster has two admins at all times
# description: With one admin, a single deleted role locks everybody out.
package eksgate.rules.two_admins

deny contains {
	"msg": $"{cluster.name} needs 2 admins, and will have {remaining}",
	"fix": "add a second admin, such as a break-glass role",
	"cluster": cluster.id,
	"existing": no_worse(cluster, remaining),
} if {
	some cluster in input.eks.clusters

	# A cluster without an address is in another state, and so are most of its admins.
	cluster.address != ""
	cluster.after.exists
	remaining := admins(cluster, "after")
	remaining < 2
}

admins(cluster, side) := count([principal | some principal in cluster.principals; principal[side].level == "admin"])

default no_worse(_, _) := false

no_worse(cluster, remaining) if {
	cluster.before.exists
	remaining >= admins(cluster, "before")
}
