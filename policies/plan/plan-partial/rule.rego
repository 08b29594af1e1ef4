# METADATA
# title: The plan covers only part of the configuration
# description: >-
#   -target, a deferral or an unknown kind of change leaves something that was not checked.
# custom:
#   family: plan
#   level: warning
package eksgate.rules.plan_partial

import data.eksgate.lib

warn contains {
	"msg": message(plan),
	"plan": plan.path,
	"chain": [lib.step({"plan": plan.path, "address": ""}, "", $"it leaves out {lib.listed(plan.unplanned)}") |
		count(plan.unplanned) > 0
	],
	"fix": "check a full plan too. What is left out is taken to stay as it is",
} if {
	some plan in input.eks.plans
	not plan.complete
	not plan.errored
}

warn contains {
	"msg": $"eksgate does not know what the plan does to {lib.listed(plan.unrecognized)}",
	"plan": plan.path,
	"address": plan.unrecognized[0],
	"fix": "upgrade eksgate. Until then, these are taken to stay as they are",
} if {
	some plan in input.eks.plans
}

message(plan) := "the plan is targeted or has deferred changes, so part of the configuration was not checked" if {
	plan.reports_errors
} else := "the plan is targeted or it failed, and this Terraform does not say which, so part of it was not checked"
