# METADATA
# title: Objects are made while a webhook that intercepts them is starting
# description: >-
#   A controller's webhook refuses every request until its pods are ready, and nothing makes the other resources wait.
# custom:
#   family: compute
#   level: warning
package eksgate.rules.webhook_race

import data.eksgate.lib

warn contains finding(c, need) if {
	some c in input.eks.clusters
	some need in c.provisions
	need.kind == "webhook"
}

finding(c, need) := lib.on_cluster(c, need.user, "", {
	"msg": concat(" ", [
		$"the apply may stop: the webhook of {need.title} may still be starting on cluster {c.name}",
		$"while {lib.listed([racer.address | some racer in need.shortfalls])} is made",
	]),
	"chain": array.concat(
		[lib.step(need.user, "", $"{need.user.address} registers a webhook that refuses all until its pods are ready")],
		[lib.step(racer, "depends_on", cause(racer)) | some racer in array.slice(need.shortfalls, 0, 5)],
	),
	"fix": $"make each of them wait until {need.user.address} is ready. A second apply gets past the failure",
	"edits": lib.advice(array.concat(
		[lib.put(need.user, "wait", true) | "no-wait" in {racer.cause | some racer in need.shortfalls}],
		[order(need.user, racer) | some racer in need.shortfalls; racer.cause == "races"],
	)),
})

cause(racer) := $"{racer.address} {makes(racer)} {racer.key}, and does not wait for it" if {
	racer.cause == "races"
} else := $"{racer.address} {makes(racer)} {racer.key} right after it, and wait is off"

makes(racer) := "most likely makes an object of kind" if racer.type == "helm_release"

else := "makes an object of kind"

# A controller may need an add-on, such as DNS, so that one goes first.
order(controller, racer) := lib.depend(controller, racer) if racer.type == "aws_eks_addon"

else := lib.depend(racer, controller)
