# METADATA
# title: The cluster is in the middle of another update
# description: >-
#   EKS runs one update of a cluster at a time, and refuses the next. It needs a live read.
# custom:
#   family: cluster
#   level: error
package eksgate.rules.cluster_busy

import data.eksgate.lib

busy[c.id] contains $"an update of type {update} is in progress" if {
	some c in input.eks.clusters
	some update in c.live.updates
}

busy[c.id] contains $"its status is {c.live.status}" if {
	some c in input.eks.clusters
	c.live.status in {"CREATING", "UPDATING", "DELETING"}
}

busy[c.id] contains $"identity provider {provider.name} is {provider.before.status}{since(provider)}" if {
	some c in input.eks.clusters
	c.live.status != ""
	some provider in c.dependencies
	provider.before.status in {"CREATING", "DELETING"}
}

deny contains lib.on_cluster(c, updates(c)[0], "", {
	"msg": $"the apply will stop: cluster {c.name} is busy, as {concat(", and ", busy[c.id])}",
	"chain": array.concat(reasons(c), [shown |
		some r in updates(c)
		shown := lib.step(r, "", $"{r.address} needs an update of its own")
	]),
	"fix": $"wait, then plan again. aws eks list-updates --name {lib.shell(c.name)} shows what is running",
}) if {
	some c in input.eks.clusters
	busy[c.id]
}

note contains lib.on_cluster(c, c, "", {"msg": $"cluster {c.name} is busy", "chain": reasons(c)}) if {
	some c in input.eks.clusters
	busy[c.id]
	count(updates(c)) == 0
}

updates(c) := array.concat([c | is_updated(c)], [provider |
	some provider in c.dependencies
	provider.kind == "identity-provider"
	provider.action in {"create", "replace", "delete"}
])

# Tags are set without an update.
is_updated(c) if {
	c.action == "update"
	not only_tags({change | some change in c.changes})
}

only_tags(changes) if changes in {{"tags"}, {"tags_all"}, {"tags", "tags_all"}}

reasons(c) := [lib.live_step(reason) | some reason in busy[c.id]]

since(provider) := $" since {provider.before.since}" if provider.before.since != ""

else := ""
