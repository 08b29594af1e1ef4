# METADATA
# title: A volume claim or a custom resource definition is destroyed
# description: >-
#   Deleting a claim deletes its volume, and deleting a definition deletes every object of its kind. The plan shows
#   neither.
# custom:
#   family: cluster
#   level: error
package eksgate.rules.data_destroyed

import data.eksgate.lib

words := {
	"PersistentVolumeClaim": {
		"what": "volume claim", "loss": "the data on its volume", "user": "still mounts it",
		"save": "take a snapshot, or set the volume's reclaim policy to Retain",
	},
	"CustomResourceDefinition": {
		"what": "custom resource definition", "loss": "every object of its kind", "user": "is one of them, and stays",
		"save": "back its objects up",
	},
}

destroyed contains [c, gone] if {
	some c in input.eks.clusters
	some gone in c.cascades
	words[gone.kind]
}

deny contains readdressed(c, gone) if {
	some [c, gone] in destroyed
	not gone.retained
}

warn contains readdressed(c, gone) if {
	some [c, gone] in destroyed
	gone.retained
}

warn contains lib.on_cluster(c, gone, "", {
	"msg": fate(c, gone),
	"chain": array.concat(lib.cascade_steps(gone), users(gone)),
	"fix": $"{remedy(gone)}. If it is meant to go, first {words[gone.kind].save}",
}) if {
	some [c, gone] in destroyed
	not lib.heir(gone)
	is_missed(gone)
}

is_missed(gone) if gone.action == "replace"

is_missed(gone) if count(gone.used_by) > 0

is_missed(gone) if {
	not gone.retired
	not gone.retained
}

readdressed(c, gone) := lib.on_cluster(c, gone, "", object.union(lib.hand_over(gone, lib.heir(gone)), {
	"msg": $"{fate(c, gone)}, though only its address changes",
	"outcome": "readdressed",
	"chain": array.concat(lib.cascade_steps(gone), users(gone)),
}))

fate(c, gone) := $"volume claim {gone.name} on cluster {c.name} will be destroyed, which sets its volume aside" if {
	gone.retained
} else := $"{words[gone.kind].what} {gone.name} on cluster {c.name} will be destroyed with {words[gone.kind].loss}"

users(gone) := [shown |
	some user in array.slice(gone.used_by, 0, 5)
	shown := lib.step(user, "", $"{user.address} {words[gone.kind].user}")
]

remedy(gone) := "undo what forces the replacement" if gone.action == "replace"

else := "keep it, or let go of it with a removed block"
