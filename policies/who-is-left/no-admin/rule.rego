# METADATA
# title: A new cluster gives nobody admin
# description: >-
#   Its creator gets no access, and no entry or row makes an admin, so kubectl is refused for everyone.
# custom:
#   family: who-is-left
#   level: warning
package eksgate.rules.no_admin

import data.eksgate.lib

warn contains lib.on_cluster(c, c, "access_config", {
	"msg": $"nobody will be an admin of the new cluster {c.name}",
	"chain": [lib.step(
		c,
		"access_config",
		$"{c.address} gives its creator nothing, and no grant in sight makes an admin",
	)],
	"fix": concat(" ", [
		"add an access entry with AmazonEKSClusterAdminPolicy.",
		"In terraform-aws-modules/eks, enable_cluster_creator_admin_permissions = true does that for whoever applies",
	]),
}) if {
	some c in input.eks.clusters
	c.action == "create"
	not c.after.hidden_admin
	not may_have_admin(c)
}

may_have_admin(c) if {
	some p in c.principals
	lib.is_admin(c, p.after, "after")
}

may_have_admin(c) if "unknown" in {p.after.level | some p in c.principals}

may_have_admin(c) if lib.has_unknown_principal(c)
