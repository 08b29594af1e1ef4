# METADATA
# title: A principal gets a second access entry
# description: >-
#   A principal can have one entry on a cluster, so creating another stops the apply.
# custom:
#   family: access-entries
#   level: error
#   supersedes:
#   - access-entry-shadows-aws-auth
package eksgate.rules.access_entry_conflict

import data.eksgate.lib

# Each resource that creates an entry.
creations contains [c, p, entry, new] if {
	some c in input.eks.clusters
	some p in c.principals
	some entry in p.grants
	entry.action in lib.adds
	entry.kind == "entry"
	c.after.mode != "CONFIG_MAP"
	new := [r | some r in entry.resources; r.action in lib.adds; r.address != ""][0]
}

deny contains finding(c, p, new, "the apply will stop:", conflict) if {
	some [c, p, entry, new] in creations
	conflict := certain(c, p, entry, new)
}

# A race, but an error: the create often comes first, and the principal then ends with no entry at all.
deny contains finding(c, p, new, "the apply may stop:", conflict) if {
	some [c, p, entry, new] in creations
	not certain(c, p, entry, new)
	conflict := readdressed(p, entry)
}

warn contains finding(c, p, new, "the apply may stop:", conflict) if {
	some [c, p, entry, new] in creations
	not certain(c, p, entry, new)
	not readdressed(p, entry)
	conflict := likely(c, p, entry, new)
}

certain(c, p, entry, new) := {"why": $"{twin.address} holds an entry for it too", "fix": "declare the entry once"} if {
	twin := [r | some r in entry.resources; r != new; r.address != ""; not r.action in {"delete", "forget"}][0]
} else := {
	"why": $"{new.address} is replaced create-first, while the old entry is still there",
	"fix": "take create_before_destroy off the entry, and off whatever depends on it",
} if {
	new.action == "replace"
	new.create_first
} else := adopt(c, p, new, "the cluster has an entry for it already") if {
	entry.action == "create"
	entry.before.status != "absent"
	c.before.mode != "unknown"
} else := leave_to_eks("EKS makes that entry itself when the mode changes") if {
	c.before.mode == "CONFIG_MAP"
	count(lib.uses(p, lib.managed_kinds, "before")) > 0
} else := {
	"why": "EKS makes that entry itself, with the cluster",
	"fix": "let the declared entry and its policy make the creator an admin, and stop EKS from making an entry of its own",
	"edits": [lib.put(c, "access_config.bootstrap_cluster_creator_admin_permissions", false)],
} if {
	c.action == "create"
	lib.grant(p, "creator")
	entry.after.level == "admin"
} else := leave_to_eks("EKS makes that entry itself, with the cluster") if {
	c.action == "create"
	made_with_cluster(p)
} else := leave_to_eks($"it waits for {use.address}, for which EKS makes that entry") if {
	entry.action == "create"
	use := [u | some u in p.uses; u.address in entry.order.after][0]
}

made_with_cluster(p) if lib.grant(p, "creator")

made_with_cluster(p) if count(lib.uses(p, {"auto-mode"}, "after")) > 0

readdressed(p, entry) := {
	"why": $"{old.address} is destroyed in no fixed order with it. If the create comes first, {p.name} ends with no entry",
	"fix": "add moved blocks for the entry and its policy associations, so that they are not recreated",
	"edits": [lib.moved(pair[0], pair[1]) |
		some held in array.concat([entry], p.associations)
		pair := lib.readdressing(held)
	],
} if {
	[old, _] := lib.readdressing(entry)
}

likely(c, p, entry, new) := {
	"why": $"EKS makes that entry for {use.address} too, unless this one is there first",
	"fix": "make the nodes wait for the entry, or leave the entry to EKS",
	"edits": [lib.depend(use, new) | use.action in lib.adds; lib.in_reach(new, use)],
} if {
	entry.action == "create"
	use := [u | some u in lib.uses(p, lib.managed_kinds, "after"); not u.address in entry.order.before][0]
} else := adopt(c, p, new, "it runs Terraform, so it may be the creator, for whom EKS makes an entry") if {
	entry.action == "create"
	p.runner
	c.before.hidden_admin
	c.address != ""
}

leave_to_eks(why) := {"why": why, "fix": "leave the entry to EKS, or import it once it is there"}

adopt(c, p, new, why) := {
	"why": why,
	"fix": "import the entry that is there already, in place of creating it",
	"edits": [lib.imported(new, $"{c.name}:{p.arn}")],
}

finding(c, p, new, outcome, conflict) := lib.on_principal(
	c,
	p,
	new,
	"principal_arn",
	object.union(object.remove(conflict, ["why"]), {
		"msg": $"{outcome} {p.name} can have only one access entry on cluster {c.name}",
		"chain": [
			lib.step(new, "principal_arn", $"{new.address} creates an entry for it"),
			lib.step({"plan": "", "address": "", "origin": origin(p)}, "", conflict.why),
		],
	}),
)

origin(p) := "live" if "live" in {r.origin | some r in lib.grant(p, "entry").resources}

else := "plan"
