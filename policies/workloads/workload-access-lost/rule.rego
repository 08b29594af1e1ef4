# METADATA
# title: Pods lose their IAM role
# description: >-
#   A service account stays, and its new pods no longer get the role that they got before. The apply is clean, and the
#   fault shows hours later.
# custom:
#   family: workloads
#   level: error
#   supersedes:
#   - workload-role-recreated
package eksgate.rules.workload_access_lost

import data.eksgate.lib

working contains [c, w] if {
	some c in input.eks.clusters
	lib.stays(c)
	some w in c.workloads
	lib.had_role(w)
	not w.leaves
	not w.presumed
}

deny contains lib.on_broken_link(c, w, msg, [lib.restart_step]) if {
	some [c, w] in working
	w.after.state == "broken"
	w.after.link != "association"
	msg := $"pods of {lib.workload_name(w)} will lose {lib.role_name(w.before.role)} on cluster {c.name}"
}

# Whichever service account used the role, none can have it now.
deny contains presumed_loss(c, w, "will") if {
	some [c, w] in lib.presumed_workloads
	lib.had_role(w)
	w.presumption.admits_nobody
}

warn contains object.union(found, {"outcome": $"{found.outcome} presumed"}) if {
	some [c, w] in lib.presumed_workloads
	lib.had_role(w)
	not w.presumption.admits_nobody
	not is_plain_removal(w)
	found := presumed_loss(c, w, "may")
}

# A role that goes for good is shown in the table, unless something suggests that its pods stay.
is_plain_removal(w) if {
	w.after.link == "role"
	count(evidence(w)) == 0
}

presumed_loss(c, w, verb) := lib.on_broken_link(
	c, w,
	$"pods of {lib.workload_name(w)} {verb} lose {lib.role_name(w.before.role)} {c.place}",
	array.flatten([
		[shown | some text in evidence(w); shown := lib.step({"plan": "", "address": ""}, "", text)],
		lib.restart_step,
	]),
)

evidence(w) := array.flatten([
	[text | heir != ""; text := $"{lib.role_name(heir)} takes its place, and nothing in sight tells the pods"],
	[text | keeper != ""; text := $"{keeper} still names the role"],
	["a well-known controller runs under that name" | w.presumption.well_known],
]) if {
	heir := w.presumption.heir
	keeper := w.presumption.still_named_by
}

warn contains finding(c, w, tie, $"will no longer get {lib.role_name(w.before.role)}", {
	"chain": [lib.step(tie, "", $"{tie.address} stops naming the role"), lib.restart_step],
	"fix": "if the pods still call AWS, keep the annotation or the association",
}) if {
	some [c, w] in working
	w.after.state == "absent"
	not retired_unseen(c, w)
	tie := lib.tie(w, w.before)
}

warn contains finding(c, w, w.association, $"may lose {lib.role_name(w.before.role)}", {
	"chain": [lib.tie_step(w, w.after), lib.step(w.association, "", doubt(w)), lib.restart_step],
	"fix": "check that the eks-pod-identity-agent runs on the nodes, or keep it as an add-on",
}) if {
	some [c, w] in working
	w.after.agent_in_doubt
	w.after.state != "broken"
	not w.before.agent_in_doubt
}

warn contains finding(c, w, w.association, $"will no longer get {lib.role_name(w.before.role)}", {
	"chain": [
		lib.step(w.account, "metadata", $"{w.account.address} is renamed to {w.successor}"),
		lib.step(w.association, "service_account", $"{w.association.address} keeps the old name"),
	],
	"fix": $"give the association the namespace and name of {w.successor} too",
}) if {
	some c in input.eks.clusters
	some w in c.workloads
	w.successor != ""
	w.leaves
	lib.had_role(w)
	w.after.via == "pod-identity"
	not [c.id, w.successor] in with_a_role
}

# Made once, where a partial rule would be evaluated for each lookup.
# regal ignore:prefer-set-or-object-rule
with_a_role := {[c.id, name] |
	some c in input.eks.clusters
	some w in c.workloads
	w.after.state != "absent"
	name := $"{w.namespace}/{w.service_account}"
}

# No plan shows the service account, and its role leaves together with its association.
retired_unseen(c, w) if {
	w.account.address == ""
	lib.workload_roles[[c.id, w.before.role]].action == "delete"
}

doubt(w) := "Auto Mode has the agent on its own nodes, and the cluster's other nodes will have none" if {
	w.after.agent_only_in_auto_mode
} else := "Pod Identity overrides IRSA, and no plan shows its agent" if {
	w.before.via == "irsa"
} else := "the agent's add-on is deleted with preserve, so it runs on with nothing to manage it"

finding(c, w, resource, outcome, details) := lib.on_cluster(c, resource, "", object.union(details, {
	"msg": $"pods of {lib.workload_name(w)} {outcome} on cluster {c.name}",
	"principal": w.before.role,
	"workload": $"{w.namespace}/{w.service_account}",
	"outcome": lib.workload_name(w),
}))
