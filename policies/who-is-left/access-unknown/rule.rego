# METADATA
# title: Access cannot be checked
# description: >-
#   Something that decides access is unknown until the apply, and no reference names it, or a live read cannot
#   tell which cluster to read.
# custom:
#   family: who-is-left
#   level: warning
package eksgate.rules.access_unknown

import data.eksgate.lib

warn contains lib.on_cluster({"id": unknown.cluster}, unknown, unknown.attribute, {
	"msg": concat(" ", [
		$"{unknown.attribute} of {unknown.address} is unknown until the apply,",
		"so the access that it decides was not checked",
	]),
	"chain": lib.trace_steps(unknown.plan, unknown.trace),
	"fix": fix(unknown),
}) if {
	some unknown in input.eks.unknowns
	unknown.error == ""
	count(unknown.candidates) == 0
}

warn contains lib.on_cluster({"id": unknown.cluster}, unknown, unknown.attribute, {
	"msg": $"{unknown.attribute} could not be read, and was not checked",
	"chain": [lib.live_step(unknown.error)],
	"fix": "give eksgate the source, or the plan that holds the cluster, then run again",
}) if {
	some unknown in input.eks.unknowns
	unknown.error != ""

	# A read that failed is no finding: it ends the run with status 2, or is a note.
	unknown.part == ""
}

fix(unknown) := $"remove depends_on from {link.address}, so that its data sources are read while planning" if {
	link := [l | some l in unknown.trace; l.kind == "depends_on"][0]
} else := "pass --source, so that the value can be worked out, or apply what it depends on first" if {
	unknown.plan in lib.without_source
} else := "apply what it depends on first, or make the value known while planning"
