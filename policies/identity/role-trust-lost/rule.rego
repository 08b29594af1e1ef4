# METADATA
# title: A role stops trusting who needs it
# description: >-
#   The cluster's, a node's or Fargate's role stops trusting its service, or a role that gives people access can no
#   longer be assumed.
# custom:
#   family: identity
#   level: error
package eksgate.rules.role_trust_lost

import data.eksgate.lib

deny contains finding(
	c,
	p,
	$"cluster {c.name} needs {p.name}, which {p.trust.lost_service} will no longer be able to assume",
	{
		"chain": [lib.step(p, "assume_role_policy", $"{p.address} stops trusting {p.trust.lost_service}")],
		"fix": $"keep a statement that allows sts:AssumeRole to {p.trust.lost_service}",
	},
) if {
	some c in input.eks.clusters
	c.after.exists
	some p in c.principals
	p.trust.lost_service != ""
}

for_people contains [c, p] if {
	some c in input.eks.clusters
	some p in c.principals
	p.after.level in {"admin", "limited"}
	p.trust.lost_service == ""
}

warn contains finding(c, p, $"whoever uses {p.name} today will lose their way into cluster {c.name}", {
	"chain": [lib.step(
		p,
		"assume_role_policy",
		$"{p.address} stops trusting {lib.listed(p.trust.lost_all)}, and its grant stays",
	)],
	"outcome": lib.extent(p.trust.lost_all),
	"fix": "keep them in the trust policy, unless the role is meant to change hands",
}) if {
	some [c, p] in for_people
	count(p.trust.lost_all) > 0
}

warn contains finding(
	c,
	p,
	$"{lib.listed(p.trust.recreated)} will no longer be able to assume {p.name}, and so to reach cluster {c.name}",
	{
		"chain": [lib.step(p, "assume_role_policy", "its trust policy is bound to the ID of a principal that is recreated")],
		"outcome": lib.extent(p.trust.recreated),
		"fix": concat(" ", [
			"take the ARN in the trust policy from that principal's resource,",
			"or apply a second time, which saves the policy again",
		]),
	},
) if {
	some [c, p] in for_people
	count(p.trust.recreated) > 0
}

finding(c, p, msg, details) := lib.on_principal(c, p, p, "assume_role_policy", object.union(details, {"msg": msg}))
