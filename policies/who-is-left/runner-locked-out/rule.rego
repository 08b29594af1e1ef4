# METADATA
# title: Terraform itself cannot get in
# description: >-
#   The identity that runs Terraform loses or lacks access while it has objects to manage in the cluster, or may not
#   make one of the plan's own writes.
# custom:
#   family: who-is-left
#   level: error
#   supersedes:
#   - last-admin-removed
package eksgate.rules.runner_locked_out

import data.eksgate.lib

objects_by_cluster[provider.cluster] contains object.union(o, {"plan": provider.plan}) if {
	some provider in input.eks.providers
	some o in provider.objects
	o.action != "forget"
}

runners contains [c, p, objects] if {
	some c in input.eks.clusters
	objects := objects_by_cluster[c.id]
	c.after.exists
	some p in c.principals
	p.runner
}

# Whoever is named as a runner needs the cluster, whichever state holds its objects.
dependants contains runner if some runner in runners

dependants contains [c, p, set()] if {
	some c in input.eks.clusters
	not objects_by_cluster[c.id]
	lib.stays(c)
	some p in c.principals
	is_named(c, p)
	not is_retired(c, p)
}

is_named(_, p) if "configured" in p.runner_sources

# It has just read the cluster's objects, as the next check will.
is_named(c, p) if {
	"live" in p.runner_sources
	c.live.rbac
}

# Its role goes too, and another runner carries on.
is_retired(c, p) if {
	not p.after.exists
	some other in c.principals
	other.runner
	other.after.level == "admin"
}

deny contains lost(c, p, objects, "will") if {
	some [c, p, objects] in dependants
	lib.weaker(c, p.before, p.after)
	cannot_write(c, p.after)
	not tidies_up_first(p, objects)
}

deny contains lacking(c, p, objects, "has no") if {
	some [c, p, objects] in runners
	never_admitted(p, objects)
	not lib.has_unknown_principal(c)
	all_grants_in_sight(c, objects)
}

deny contains refused(c, p, writes, "will") if {
	some [c, p, _] in runners
	not cannot_write(c, p.after)
	writes := [write | some write in p.refused_writes; not write.races; not write.guessed]
	count(writes) > 0
}

warn contains object.union(refused(c, p, p.refused_writes, "may"), {"assumes": plurals(p.refused_writes)}) if {
	some [c, p, _] in runners
	not cannot_write(c, p.after)
	count(p.refused_writes) > 0
	every write in p.refused_writes {
		true in {write.races, write.guessed}
	}
}

warn contains lost(c, p, objects, "may") if {
	some [c, p, objects] in dependants
	lib.weaker(c, p.before, p.after)
	not cannot_write(c, p.after)
	count(p.refused_writes) == 0
}

# It may be the creator, whose right nothing lists.
warn contains lost(c, p, objects, "may") if {
	some [c, p, objects] in dependants
	not p.before.level in {"none", "unknown"}
	[p.after.level, p.after.via] == ["unknown", "none"]
}

warn contains lacking(c, p, objects, "has no known") if {
	some [c, p, objects] in runners
	never_admitted(p, objects)
	not all_grants_in_sight(c, objects)
}

# A role that only plans is meant to be read-only, and no plan shows who will apply it.
warn contains lib.on_principal(c, p, first(objects), "", {
	"msg": $"{p.name}, which runs Terraform, will only be able to read cluster {c.name}",
	"chain": [needs(objects)],
	"fix": "make sure that another identity applies this plan, or give this one an admin policy",
}) if {
	some [c, p, objects] in runners
	[p.before.level, p.after.level] == ["none", "limited"]
	cannot_write(c, p.after)
	"create" in {o.action | some o in objects}
}

# Terraform assumes a role that a local hides, so any admin that leaves may be it.
note contains lib.on_principal(c, p, lib.former_grant(p), "", {
	"msg": $"{p.name} {lib.fate(p)} cluster {c.name}, and may be the role that Terraform assumes",
	"chain": [lib.loss_step(c, p), needs(objects_by_cluster[c.id])],
	"fix": concat(" ", [
		$"pass {concat("", ["--source or " | c.plan in lib.without_source])}--runner,",
		"so that eksgate knows who runs Terraform",
	]),
}) if {
	some c in input.eks.clusters
	c.id in {provider.cluster | some provider in input.eks.providers; provider.assumed_role_unknown}
	not true in {other.runner | some other in c.principals}
	some p in c.principals
	[p.before.level, p.after.level] == ["admin", "none"]
}

refused(c, p, writes, verb) := lib.on_principal(c, p, writes[0], "", {
	"msg": concat(" ", [
		$"the apply {verb} stop: {p.name}, which runs Terraform,",
		$"may not write {lib.addresses(writes)} on cluster {c.name}",
	]),
	"outcome": "refused",
	"chain": [shown | some write in array.slice(writes, 0, 5); shown := lib.step(write, "", refusal(write))],
	"fix": remedy(writes[0]),
})

refusal(write) := concat("", array.flatten([
	$"{write.address} needs {write.verb} on {write.target}",
	[$" named {write.role}" | write.role != ""],
	[$" in namespace {write.namespace}" | write.namespace != ""],
	[", or the same rules through RBAC: those of an access policy do not count" | write.role != ""],
	[$", and races {write.grant}, which changes that right" | write.races],
]))

remedy(write) := $"change {write.grant} in an apply of its own, or order the two with depends_on" if {
	write.races
} else := concat(" ", [
	"bind a group of the runner to a ClusterRole that allows it,",
	"or give it AmazonEKSClusterAdminPolicy, in an earlier apply",
])

plurals(writes) := {text |
	some write in writes
	write.guessed
	text := $"the API server calls this kind's resource {write.target}. kubectl api-resources shows its name"
}

cannot_write(c, rights) if {
	not true in {binding.after | some binding in c.bindings; rights.username in binding.users}
	every group in rights.groups {
		loses_its_bindings(c, group)
	}
	every policy in rights.policies {
		endswith(policy.name, "ViewPolicy")
	}
}

loses_its_bindings(c, group) if {binding.after | some binding in c.bindings; group in binding.groups} == {false}

# Every object is destroyed, and before the grant that it depends on.
tidies_up_first(p, objects) if {
	count(objects) > 0
	blocks := {lib.block_address(r) | some r in array.concat(p.grants, p.associations)}
	every o in objects {
		o.action == "delete"
		some block in o.depends_on
		block in blocks
	}
}

never_admitted(p, objects) if {
	[p.before.level, p.after.level] == ["none", "none"]
	not proved_by_refresh(p, objects)
}

# The plan's own caller has just read objects, so it has a grant that is kept elsewhere.
proved_by_refresh(p, objects) if {
	p.runner_sources != ["configured"]
	refreshed(objects)
}

refreshed(objects) if {
	some o in objects
	o.exists
	o.planned
}

all_grants_in_sight(c, _) if c.action == "create"

all_grants_in_sight(c, _) if {
	c.live.entries
	c.live.aws_auth
}

all_grants_in_sight(c, objects) if {
	c.after.mode == "API"
	not refreshed(objects)
}

lost(c, p, objects, verb) := lib.on_principal(c, p, lib.lost_through(c, p), "", {
	"msg": $"{p.name}, which runs Terraform, {verb} lose the access to cluster {c.name} that it needs",
	"chain": [lib.loss_step(c, p), needs(objects)],
	"fix": $"keep {kept(p)} until another identity has taken over, or Terraform manages nothing inside the cluster",
	"edits": lib.advice(regrant(c, p)),
})

lacking(c, p, objects, lack) := lib.on_principal(c, p, first(objects), "", {
	"msg": $"{p.name}, which runs Terraform, {lack} access to cluster {c.name}",
	"existing": {o.action | some o in objects} == {"none"},
	"chain": array.flatten([
		[lib.live_step($"the AWS credentials are those of {p.name}") | p.runner_sources == ["live"]],
		lib.step(c, "access_config", $"{lib.label(c, c.name)} gives its creator nothing, and no grant names {p.name}"),
		lib.if_surveyed(c, "no grant outside the plan admits it"),
		needs(objects),
	]),
	"fix": "give it an admin grant, and make the in-cluster objects depend on that",
	"edits": array.concat(regrant(c, p), waits(regrant(c, p), objects)),
})

kept(p) := "its grant" if p.after.exists

else := $"the {p.kind} and its grant"

regrant(c, p) := lib.regrant(c, p, lib.admin)

# Without these, the objects race the new grant.
waits(edits, objects) := sort({lib.append(block, "depends_on", association) |
	some policy in edits[0].grant.policies
	association := lib.ref($"aws_eks_access_policy_association.{policy.label}")
	some o in objects
	o.action == "create"
	block := {"plan": o.plan, "address": lib.dependency(o, lib.root_of(o.plan))}
})

first(objects) := [o | some o in objects][0]

needs(objects) := lib.step(
	{"plan": "", "address": ""},
	"",
	"no plan here has objects in the cluster, but the next plan of any state that has will fail with Unauthorized",
) if {
	count(objects) == 0
} else := lib.step(first(objects), "", $"Terraform has to reach the cluster for {lib.addresses(objects)}")
