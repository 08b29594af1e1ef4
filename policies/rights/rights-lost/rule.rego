# METADATA
# title: A principal still signs in, and loses rights by accident
# description: >-
#   A right has two halves, such as a group on a grant and the same group on a binding. The plan changes one of them.
# custom:
#   family: rights
#   level: warning
#   supersedes:
#   - group-unbound
package eksgate.rules.rights_lost

import data.eksgate.lib

warn contains lib.on_principal(c, p, first.culprit, attribute(cause), {
	"msg": $"{p.name} can still sign in to cluster {c.name}, but {verb(cause)} {lib.listed(rights)}",
	"outcome": $"{cause} {lib.extent(rights)}",
	"chain": array.flatten([lib.step(first.culprit, attribute(cause), story(first)), other_half(first)]),
	"fix": fix(first),
}) if {
	some c in input.eks.clusters
	some p in c.principals
	some cause in {loss.cause | some loss in p.lost_rights}
	losses := [loss | some loss in p.lost_rights; loss.cause == cause]
	first := losses[0]
	rights := {text | some loss in losses; text := lost_text(loss)}
}

# Kubernetes reserves the prefix, so such a name is a slip, and not a group that Helm or GitOps binds.
warn contains lib.on_principal(c, p, grant, "data", {
	"msg": $"{p.name} can still sign in to cluster {c.name}, but is no longer an admin",
	"outcome": "masters-misspelled",
	"chain": [lib.step(
		grant,
		"data",
		$"{lib.grant_label(grant)} changes system:masters to {slips[0]}, which Kubernetes does not define",
	)],
	"fix": "spell the group system:masters",
}) if {
	some c in input.eks.clusters
	some p in c.principals
	[p.before.level, p.after.level, p.after.via] == ["admin", "limited", "aws-auth"]
	"system:masters" in p.before.groups
	slips := [group | some group in p.after.groups; is_slip(c, p, group)]
	count(slips) > 0
	grant := lib.grant(p, "aws-auth")
}

is_slip(c, p, group) if {
	startswith(group, "system:")
	not group in p.before.groups
	defined := `^system:((un)?authenticated|monitoring|nodes|node-proxier|(bootstrappers|serviceaccounts)(:.*)?)$`
	not regex.match(defined, group)
	not group in {bound | some binding in c.bindings; some bound in binding.groups}
}

verb(cause) := "may lose" if cause == "role-unseen"

else := "loses"

lost_text(loss) := $"a part of {lib.right_text(loss.right)}" if loss.cause == "weaker-policy"

else := lib.right_text(loss.right)

attribute(cause) := {
	"grant-renamed": "",
	"subject-renamed": "subject",
	"unbound": "",
	"role-missing": "role_ref",
	"role-unseen": "role_ref",
	"empty-scope": "access_scope",
	"weaker-policy": "policy_arn",
}[cause]

story(loss) := {
	"grant-renamed": concat(" ", [
		$"{lib.label(loss.culprit, "its grant")} changes {loss.right.via} to {loss.name},",
		"which no binding in sight names",
	]),
	"subject-renamed": concat(" ", [
		$"{loss.culprit.address} binds {loss.name} in place of {loss.right.via},",
		"and no grant in sight has that name",
	]),
	"unbound": concat(" ", [
		$"{loss.culprit.address} stops binding {loss.right.via},",
		"which the grant keeps and nothing else in sight binds",
	]),
	"role-missing": concat(" ", [
		$"{loss.culprit.address} {lib.done[loss.culprit.action]},",
		$"which leaves a binding to {loss.name}, and no such role",
	]),
	"role-unseen": $"{loss.culprit.address} now binds {loss.name}, and no role in sight has that name",
	"empty-scope": $"{loss.culprit.address} is now scoped to {loss.name}, which fits no namespace in sight",
	"weaker-policy": $"{loss.name} takes the binding's place, and does not allow: {examples(loss)}",
}[loss.cause]

examples(loss) := concat("; ", array.concat(array.slice(loss.examples, 0, 4), ["and more" | count(loss.examples) > 4]))

other_half(loss) := [lib.right_step(loss.right) | loss.cause in {"grant-renamed", "role-missing"}]

fix(loss) := {
	"grant-renamed": concat(" ", [
		$"name {loss.name} in {lib.label(loss.right, "the binding")} too,",
		"or keep the old name on the access entry or row",
	]),
	"subject-renamed": $"give the access entry or row the name {loss.name} too, or keep the old name on the binding",
	"unbound": "keep the binding or, if the loss is meant, take the name off the access entry or row too",
	"role-missing": "keep the role, or point the binding at the one that replaces it",
	"role-unseen": concat(" ", [
		"check the spelling, or refer to the role's resource.",
		"If Helm or GitOps makes the role, --live finds it",
	]),
	"empty-scope": "check the spelling, or refer to the namespace's resource",
	"weaker-policy": concat(" ", [
		"keep a group and a binding for what the policy lacks,",
		"since access policies cover no custom resources",
	]),
}[loss.cause]
