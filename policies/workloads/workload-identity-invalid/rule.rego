# METADATA
# title: A pod's way to its IAM role can never work
# description: >-
#   A new or changed chain from a service account to a role has a link that is broken from the start.
# custom:
#   family: workloads
#   level: error
package eksgate.rules.workload_identity_invalid

import data.eksgate.lib

never_worked contains [c, w] if {
	some c in input.eks.clusters
	c.after.exists
	some w in c.workloads
	not w.presumed
	is_new(c, w)
}

deny contains object.union(lib.on_broken_link(c, w, message(c, w), when(w)), {"existing": is_old(w)}) if {
	some [c, w] in never_worked
	w.after.state == "broken"
	not w.leaves
}

deny contains never_admitted(c, w) if {
	some [c, w] in lib.presumed_workloads
	not lib.had_role(w)
	w.presumption.admits_nobody
}

# The role serves others, so nobody may need this subject.
warn contains never_admitted(c, w) if {
	some [c, w] in lib.presumed_workloads
	not lib.had_role(w)
	not w.presumption.admits_nobody
}

never_admitted(c, w) := lib.on_broken_link(
	c, w,
	$"pods of {lib.workload_name(w)} cannot get {lib.role_name(w.after.role)} {c.place}",
	when(w),
)

warn contains lib.on_cluster(c, w.association, "", {
	"msg": $"pods of {lib.workload_name(w)} may not get {lib.role_name(w.after.role)}: {doubt(w)} on cluster {c.name}",
	"principal": w.after.role,
	"workload": $"{w.namespace}/{w.service_account}",
	"outcome": lib.workload_name(w),
	"chain": [lib.tie_step(w, w.after)],
	"fix": way_out(w),
}) if {
	some [c, w] in never_worked
	w.after.agent_in_doubt
	w.after.state != "broken"
	w.before.via != "pod-identity"
}

doubt(w) := "only the nodes of Auto Mode have a Pod Identity agent" if w.after.agent_only_in_auto_mode

else := "no plan shows a Pod Identity agent"

way_out(w) := "install the eks-pod-identity-agent add-on, or keep these pods on the nodes of Auto Mode" if {
	w.after.agent_only_in_auto_mode
} else := concat(" ", [
	"check that the eks-pod-identity-agent add-on is installed.",
	"The cluster's own plan in this run, or --live, settles that",
])

is_new(_, w) if not lib.had_role(w)

is_new(_, w) if w.after.link == "association"

is_new(c, _) if c.action in lib.adds

default is_old(_) := false

is_old(w) if object.remove(w.before, ["culprit"]) == object.remove(w.after, ["culprit"])

message(c, w) := concat(" ", [
	"the apply will stop:",
	$"{lib.workload_name(w)} can have only one Pod Identity association on cluster {c.name}",
]) if {
	w.after.link == "association"
} else := $"pods of {lib.workload_name(w)} cannot get {lib.role_name(w.after.role)} on cluster {c.name}"

when(w) := [lib.step({"plan": "", "address": ""}, "", "this shows only once a pod starts and calls AWS") |
	w.after.link != "association"
]
