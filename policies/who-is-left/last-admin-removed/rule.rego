# METADATA
# title: No admin remains
# description: >-
#   The last cluster admin in sight loses that right. It is a warning while the cluster's creator may remain.
# custom:
#   family: who-is-left
#   level: error
package eksgate.rules.last_admin_removed

import data.eksgate.lib

unadministered contains [c, former] if {
	some c in input.eks.clusters
	c.after.exists
	not has_admin(c)
	former := [p | some p in c.principals; lib.is_admin(c, p.before, "before")]
	count(former) > 0
}

has_admin(c) if {
	some p in c.principals
	may_be_admin(c, p)
}

may_be_admin(c, p) if lib.is_admin(c, p.after, "after")

may_be_admin(_, p) if {
	p.after.level == "unknown"
	p.after.via != "none"
}

deny contains lib.on_principal(c, former[0], place(c, former[0]), "", {
	"msg": $"no admin will remain on cluster {c.name}",
	"chain": array.concat(
		[lib.loss_step(c, p) | some p in former],
		lib.if_surveyed(c, "no other entry or row makes an admin"),
	),
	"fix": $"keep an admin, or declare another in the same change{live_hint(c)}",
	"edits": lib.advice(array.flatten([restore(c, kept) | kept := [p | some p in former; p.after.exists][0]])),
}) if {
	some [c, former] in unadministered
	not c.after.hidden_admin
}

warn contains lib.on_cluster(c, place(c, former[0]), "", {
	"msg": $"no known admin remains on cluster {c.name}",
	"chain": [lib.loss_step(c, p) | some p in former],
	"fix": "declare another admin. The cluster's creator may remain, but no plan shows it",
}) if {
	some [c, former] in unadministered
	c.after.hidden_admin
}

restore(c, p) := [
	lib.put(changed, "policy_arn", old.policy.arn),
	lib.put(changed, "access_scope", lib.nested([["type", "cluster"]])),
] if {
	old := [a | some a in p.associations; a.before; a.policy.name == "AmazonEKSClusterAdminPolicy"][0]
	changed := [a | some a in p.associations; a.after; a.address == old.address][0]
} else := lib.associated(c, p, entry, "AmazonEKSClusterAdminPolicy") if {
	p.after.via == "entry"
	entry := lib.grant(p, "entry")
	entry.address != ""
} else := lib.regrant(c, p, lib.admin)

live_hint(c) := ". If one was made outside Terraform, --live will find it" if c.live.status == ""

else := ""

# The policy that is taken away, or else the binding or grant.
place(c, p) := association if {
	p.after.via == "entry"
	association := [a | some a in p.associations; not a.after][0]
} else := lib.lost_through(c, p)
