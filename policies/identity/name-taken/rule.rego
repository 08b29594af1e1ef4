# METADATA
# title: Something is created under a name that is taken
# description: >-
#   Another resource, another create, the account or EKS itself holds the name of something that a cluster uses or
#   holds, so the create fails and the apply stops.
# custom:
#   family: identity
#   level: error
package eksgate.rules.name_taken

import data.eksgate.lib

deny contains finding(c, taken, "will", "already exists") if {
	some c in input.eks.clusters
	some taken in c.taken_names
	taken.sure
}

warn contains finding(c, taken, "may", "may already exist") if {
	some c in input.eks.clusters
	some taken in c.taken_names
	not taken.sure
}

finding(c, taken, verb, exists) := lib.on_cluster(c, taken.new, taken.name_argument, {
	"msg": $"the apply {verb} stop: {taken.kind} {taken.name} of cluster {c.name} {exists} when it is created",
	"chain": [
		lib.step(taken.holder, "", why(taken)),
		lib.step(taken.new, taken.name_argument, $"{taken.new.address} creates one of that name"),
	],
	"fix": way_out(taken),
	"edits": lib.advice([lib.imported(taken.new, taken.import_id) | can_import(taken)]),
})

why(taken) := $"{holder(taken)} is only removed from the state, and its {taken.kind} stays" if {
	taken.holder.action == "forget"
} else := $"{holder(taken)} holds it, and stays" if {
	taken.held_as == "resource"
} else := $"{holder(taken)} has it, and leaving out a block deletes no {taken.kind}" if {
	taken.held_as == "list"
} else := $"{holder(taken)} creates it too" if {
	taken.held_as == "create"
} else := $"{lib.label(taken.holder, "the live read")} finds it" if {
	taken.held_as == "outside"
} else := $"EKS makes it for {holder(taken)}, which comes first" if {
	taken.holder.address != ""
} else := "the cluster starts with one" if {
	taken.sure
} else := "the cluster starts with one, which is there unless someone has deleted it"

holder(taken) := taken.holder.address if taken.holder.plan == taken.new.plan

else := $"{taken.holder.address} in {taken.holder.plan}"

way_out(taken) := $"declare the {taken.kind} once, or give the new one another name" if {
	is_managed_twice(taken)
} else := $"make {lib.block_address(taken.holder)} depend on it, and give it a name that does not come from there" if {
	waits_for_maker(taken)
} else := $"import the {taken.kind} that is there, or give the new one another name" if {
	taken.holder.origin == "eks"
} else := $"import the {taken.kind} that is there as {taken.new.address}, in place of creating it"

is_managed_twice(taken) if {
	taken.held_as in {"resource", "create"}
	taken.holder.action != "forget"
}

waits_for_maker(taken) if [taken.held_as, taken.holder.action] == ["eks", "create"]

can_import(taken) if {
	taken.import_id != ""
	not is_managed_twice(taken)
	not waits_for_maker(taken)
}
