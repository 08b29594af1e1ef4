# METADATA
# title: The plan or the apply failed
# description: >-
#   The run ended with an error that no other rule explains. What it left out was not checked.
# custom:
#   family: plan
#   level: error
#   supersedes:
#   - plan-partial
package eksgate.rules.plan_failed

import data.eksgate.lib

deny contains {
	"msg": "the plan failed, so what it would have done was not checked in full",
	"plan": plan.path,
	"chain": [shown |
		some address in array.slice(plan.unplanned, 0, 3)
		shown := lib.step({"plan": plan.path, "address": address}, "", $"{address} was never planned")
	],
	"fix": "give eksgate the output of terraform plan too, to have the error explained",
} if {
	some plan in input.eks.plans
	plan.errored
	count(plan.errors) == 0
}

# Each error of a failed run is reported under the rule that explains it.
deny contains object.union(diagnosis(error), {
	"plan": plan.path,
	"address": error.address,
	"_loc": {"file": error.file, "line": error.line},
	"diagnosis": true,
}) if {
	some plan in input.eks.plans
	some error in plan.errors
}

diagnosis(error) := {
	"rule": failure.rule,
	"msg": failure.meaning,
	"chain": array.concat([quote(error)], [alternative(i, cause) | some i, cause in failure.causes]),
	"fix": failure.fix,
	"recovery": failure.recovery,
} if {
	failure := error.diagnosis
	failure.meaning != ""
} else := {
	"msg": $"Terraform failed: {error.summary}",
	"chain": [{"text": error.address} | error.address != ""],
	"fix": "eksgate does not know this error. Mend it, then plan again",
}

alternative(i, cause) := {"text": $"either {cause}"} if i == 0

else := {"text": $"or {cause}"}

quote(error) := {"text": $"Terraform said of {error.address}: {error.summary}"} if {
	error.address != ""
} else := {"text": $"the error, while {error.during}: {error.summary}"} if {
	error.during != ""
} else := {"text": $"the error: {error.summary}"}
