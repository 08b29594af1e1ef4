# METADATA
# title: A role is deleted while something still names it
# description: >-
#   A role is deleted or renamed while the cluster, a node group, a profile or a grant keeps its ARN.
# custom:
#   family: identity
#   level: error
#   supersedes:
#   - node-access-lost
#   - role-policy-detached
package eksgate.rules.role_in_use_deleted

import data.eksgate.lib

gone contains [c, p] if {
	some c in input.eks.clusters
	some p in c.principals
	not p.after.exists
	c.after.exists
}

deny contains lib.on_principal(c, p, users[0], "", object.union(fix(p), {
	"msg": $"{p.name} {tense(p)} while cluster {c.name} still needs it",
	"existing": p.action != "delete",
	"chain": array.concat([cause(p)], [shown |
		some use in users
		shown := lib.step(use, "", $"{lib.use_label(use)} still names it")
	]),
})) if {
	some [c, p] in gone
	deleted := p.action == "delete"
	p.before.exists == deleted
	users := [use | some use in p.uses; use.after]
	count(users) > 0
}

# A new entry for a missing principal is refused, which is access-entry-invalid.
warn contains lib.on_principal(c, p, g, "", {
	"msg": $"{p.name} {tense(p)} while it still has a grant on cluster {c.name}",
	"existing": p.action != "delete",
	"chain": [cause(p), lib.step(g, "", $"{lib.grant_label(g)} still names it")],
	"fix": dangling_fix(p),
}) if {
	some [c, p] in gone
	not true in {use.after | some use in p.uses}
	some g in p.grants
	not left_by_eks(p, g)
	g.after.status in {"active", "stale"}
	not g.action in lib.adds
	not follows_by_name(p, g)
}

left_by_eks(_, g) if g.origin == "eks"

# A live read shows the grant that EKS made for a node group or profile which leaves in this plan.
left_by_eks(p, g) if {
	g.origin == "live"
	count(lib.uses(p, lib.managed_kinds, "before")) > 0
}

# aws-auth knows no paths, so its row serves the role under its new one.
follows_by_name(p, g) if {
	g.kind == "aws-auth"
	p.namesake != ""
}

not_by_this_plan(p) if p.action != "delete"

tense(p) := "does not exist" if not_by_this_plan(p)

else := "is deleted"

cause(p) := lib.step(p, "", $"IAM has no {p.name}") if {
	not_by_this_plan(p)
} else := lib.step(p, "name", $"{p.address} is replaced by {p.successor}") if {
	p.successor != ""
} else := lib.step(p, "", $"{p.address} is destroyed")

fix(p) := {"fix": "create the role again under the same name, with its policies"} if {
	not_by_this_plan(p)
} else := {
	"fix": "keep the role's name, or add the new role beside it and delete the old one once nothing names it",
	"edits": lib.keep_name(p),
} if {
	p.successor != ""
} else := {
	"fix": "keep the role. To stop managing it, remove it and its attachments from the state without destroying them",
	"edits": lib.advice(array.concat([lib.removed(p)], sort({lib.removed(policy) |
		some policy in p.iam_policies
		policy.action == "delete"
	}))),
}

dangling_fix(p) := $"point the grant at {p.successor}" if p.successor != ""

else := "remove its access entry or its row of aws-auth too"
