# METADATA
# title: AWS will refuse a value that the provider sends
# description: >-
#   The plan is clean, but EKS, IAM, KMS or EC2 refuses a value on something that a cluster uses, so the apply stops.
# custom:
#   family: plan
#   level: error
package eksgate.rules.request_refused

import data.eksgate.lib

# Most of its findings come from the constraints that name no other rule. These rest on what only EKS can say.

deny contains misconfigured(c, addon, "will") if {
	some [c, addon] in unfit
	addon.fit.sends_configuration
}

# EKS keeps a configuration that is not sent, and does not document whether it checks that against the new version.
warn contains misconfigured(c, addon, "may") if {
	some [c, addon] in unfit
	not addon.fit.sends_configuration
}

deny contains lib.on_cluster(c, addon, "pod_identity_association", {
	"msg": $"EKS will refuse the Pod Identity association of add-on {addon.name} on cluster {c.name}",
	"outcome": "pod identity",
	"chain": [lib.step(addon, "addon_version", $"version {addon.fit.version} does not support Pod Identity")],
	"fix": "choose a version that does, or give the role as service_account_role_arn",
}) if {
	some c in input.eks.clusters
	some addon in c.addons
	addon.fit.lacks_pod_identity
}

unfit contains [c, addon] if {
	some c in input.eks.clusters
	some addon in c.addons
	count(addon.fit.schema_faults) > 0
}

misconfigured(c, addon, modal) := lib.on_cluster(c, addon, "configuration_values", {
	"msg": $"EKS {modal} refuse the configuration of add-on {addon.name} on cluster {c.name}",
	"outcome": "schema",
	"chain": [lib.step(addon, "configuration_values", fault) | some fault in addon.fit.schema_faults],
	"fix": concat(" ", [
		"keep to the schema that this prints: aws eks describe-addon-configuration",
		$"--addon-name {addon.name} --addon-version {addon.fit.version}",
	]),
})
