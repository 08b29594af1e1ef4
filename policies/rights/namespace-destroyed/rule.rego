# METADATA
# title: A namespace is destroyed while something still names it
# description: >-
#   Kubernetes deletes all that a namespace holds, whether or not Terraform knows of it.
# custom:
#   family: rights
#   level: warning
package eksgate.rules.namespace_destroyed

import data.eksgate.lib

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
	"edits": [lib.moved(old, new) | [old, new] := lib.readdressing(namespace)],
}) if {
	some c in input.eks.clusters
	some namespace in c.destroyed_namespaces
	names := {lib.label(mention, mention.name) | some mention in namespace.named_by}
	count(names) > 0
}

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

fix(namespace) := "add a moved block for the namespace, so that it is not recreated" if {
	lib.readdressing(namespace)
} else := concat(" ", [
	$"make {namespace.successor} beside it,",
	"move the workloads and these names over, and delete it afterwards",
]) if {
	namespace.successor != ""
} else := "keep the namespace or, if it is meant to go, remove what names it too"
