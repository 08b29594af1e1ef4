# METADATA
# title: A namespace is destroyed that was meant to stay
# description: >-
#   Kubernetes deletes all that a namespace holds, whether or not Terraform knows of it.
# custom:
#   family: rights
#   level: error
package eksgate.rules.namespace_destroyed

import data.eksgate.lib

deny contains lib.on_cluster(c, namespace, "", object.union(lib.hand_over(namespace, new), {
	"msg": concat(" ", [
		$"namespace {namespace.name} on cluster {c.name} will be destroyed with all that it holds,",
		"though only its address changes",
	]),
	"outcome": "readdressed",
	"chain": lib.cascade_steps(namespace),
})) if {
	some [c, namespace] in destroyed
	new := lib.heir(namespace)
}

warn contains lib.on_cluster(c, namespace, "", {
	"msg": $"namespace {namespace.name} on cluster {c.name} is replaced, which destroys all that it holds",
	"chain": lib.cascade_steps(namespace),
	"fix": "undo what forces the replacement. For a new name, make that namespace beside it and move the workloads over",
}) if {
	some [c, namespace] in destroyed
	namespace.action == "replace"
	not namespace.name in readdressed(c)
	not namespace.name in {other.name | some other in c.destroyed_namespaces; count(other.named_by) > 0}
}

warn contains lib.on_cluster(c, namespace, "", {
	"msg": concat(" ", [
		$"namespace {namespace.name} on cluster {c.name} is destroyed with all that it holds,",
		$"while {lib.listed(names)} still names it",
	]),
	"chain": array.concat([lib.step(namespace, "", cause(namespace))], [shown |
		some mention in namespace.named_by
		shown := lib.step(mention, "", $"{lib.label(mention, mention.name)} {effect(mention)}")
	]),
	"fix": fix(namespace),
}) if {
	some c in input.eks.clusters
	some namespace in c.destroyed_namespaces
	names := {lib.label(mention, mention.name) | some mention in namespace.named_by}
	count(names) > 0
	not namespace.name in readdressed(c)
}

destroyed contains [c, namespace] if {
	some c in input.eks.clusters
	some namespace in c.cascades
	namespace.kind == "Namespace"
}

readdressed(c) := {namespace.name | some namespace in c.cascades; namespace.kind == "Namespace"; lib.heir(namespace)}

cause(namespace) := concat(" ", [
	$"{namespace.address} is renamed to {namespace.successor},",
	"which deletes it and makes an empty one",
]) if {
	namespace.successor != ""
} else := $"{namespace.address} {lib.done[namespace.action]}"

effect(mention) := {
	"object": "is in it, and the plan does not show that it goes",
	"access-scope": $"keeps the scope of {mention.name} on it",
	"association": $"keeps a Pod Identity association for {mention.name} in it",
	"fargate-profile": "keeps selecting it",
}[mention.kind]

fix(namespace) := concat(" ", [
	$"make {namespace.successor} beside it,",
	"move the workloads and these names over, and delete it afterwards",
]) if {
	namespace.successor != ""
} else := "keep the namespace or, if it is meant to go, remove what names it too"
