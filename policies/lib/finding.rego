# METADATA
# description: What the built-in rules share. It is not part of the public API.
package eksgate.lib

# A finding about a cluster, placed at an attribute of a resource, or else at the one that matters most there.
on_cluster(cluster, resource, attribute, finding) := object.union(
	{"cluster": cluster.id, "plan": resource.plan, "address": resource.address, "attribute": _focus(resource, attribute)},
	finding,
)

_focus(resource, attribute) := attribute if {
	attribute != ""
} else := "for_each" if {
	resource.action == "delete"
	count(resource.replace_paths) == 0
} else := resource.replace_paths[0] if {
	count(resource.replace_paths) > 0
} else := object.get(_focus_by_kind, object.get(resource, "kind", ""), "")

_focus_by_kind := {
	"aws-auth": "data",
	"cluster": "role_arn",
	"node-group": "node_role_arn",
	"fargate": "pod_execution_role_arn",
	"self-managed": "role",
}

on_principal(cluster, principal, resource, attribute, finding) := object.union(
	on_cluster(cluster, resource, attribute, finding),
	{"principal": principal.arn},
)

on_provider(provider, attribute, finding) := on_cluster({"id": provider.cluster}, provider, attribute, finding)

# One link of a finding's chain. Without an address, the resource's origin says who is meant.
step(resource, attribute, text) := {
	"plan": resource.plan,
	"address": resource.address,
	"attribute": attribute,
	"origin": object.get(resource, "origin", "plan"),
	"text": text,
}

# A link that no resource stands behind, read from the account.
live_step(text) := step({"plan": "", "address": "", "origin": "live"}, "", text)

# An object, as the source of a fact that a live read gave or confirmed.
as_seen(held) := object.union(held, {"origin": "live"}) if "live" in {r.origin | some r in held.resources}

else := held

# A live link, where every grant of the cluster was read live. Otherwise, none.
if_surveyed(cluster, text) := [live_step(text) | cluster.live.entries; cluster.live.aws_auth]

# The resource's address, or else a description of what stands in its place.
label(resource, otherwise) := otherwise if resource.address == ""

else := resource.address

# Words a trace, cause first.
trace_steps(plan, links) := [step({"plan": plan, "address": link.address}, _attribute(link), _link_text(link)) |
	some link in array.reverse(links)
]

_attribute(link) := link.changes[0] if count(link.changes) > 0

else := link.attribute

_link_text(link) := $"{link.address} has a depends_on, so its data sources wait for that change" if {
	link.kind == "depends_on"
	link.type == ""
} else := $"{link.address} waits for that change through depends_on" if {
	link.kind == "depends_on"
} else := $"{link.address} takes the value as {link.attribute}" if {
	link.kind == "variable"
} else := $"{link.address} passes the value on" if {
	link.kind in {"local", "output"}
} else := $"{link.address} changes {listed(link.changes)}" if {
	link.action == "update"
	count(link.changes) > 0
} else := $"{link.address} {done[link.action]} because of {listed(link.changes)}" if {
	count(link.changes) > 0
} else := $"{link.address} {done[link.action]}"

done := {
	"none": "stays as it is",
	"create": "is created",
	"read": "is not read until the apply",
	"update": "is updated",
	"replace": "is replaced",
	"delete": "is destroyed",
	"forget": "is removed from the state",
	"unknown": "changes in an unknown way",
}

# Joins up to five names, and counts the rest.
listed(names) := concat(", ", names) if count(names) <= 5

else := $"{concat(", ", array.slice([name | some name in names], 0, 5))} and {count(names) - 5} more"

# An outcome says how much is lost, and goes into the fingerprint, so that accepting one loss accepts no greater one.
# Users store fingerprints: never change these recipes. The worst that a rule can report needs no outcome.
extent(lost) := json.marshal({item | some item in lost})

what_is_left(rights) := json.marshal([rights.level, sort(rights.groups), sort(policies)]) if {
	policies := {[policy.name, policy.scope, sort(policy.namespaces)] | some policy in rights.policies}
}

demotion(principal) := "" if principal.after.level == "none"

else := what_is_left(principal.after)
