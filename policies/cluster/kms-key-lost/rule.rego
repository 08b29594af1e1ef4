# METADATA
# title: The cluster's KMS key is deleted or disabled
# description: >-
#   EKS never moves a cluster to another key. Once the key is gone, the cluster cannot be recovered.
# custom:
#   family: cluster
#   level: error
package eksgate.rules.kms_key_lost

import data.eksgate.lib

deny contains lib.on_cluster(c, key, "", object.union(fix(c, key), {
	"msg": $"cluster {c.name} will lose the key that encrypts its secrets",
	"outcome": concat("", ["disabled" | key.after.exists]),
	"existing": key.before == key.after,
	"chain": [
		lib.step(key, "", $"{key.address} {fate(key)}"),
		lib.step(c, "encryption_config", $"{lib.label(c, c.name)} keeps using {key.name}, whatever key_arn says"),
	],
})) if {
	some c in input.eks.clusters
	some key in c.dependencies
	key.kind == "kms-key"
	key.after.status != "ENABLED"
}

deny contains lib.on_cluster(c, c, "encryption_config", {
	"msg": $"cluster {c.name} cannot use the key that encrypts its secrets",
	"existing": true,
	"chain": [lib.live_step($"EKS reports {code}")],
	"fix": "cancel the key's deletion and enable it, at once: aws kms cancel-key-deletion, then aws kms enable-key",
}) if {
	some c in input.eks.clusters
	some code in c.live.health
	startswith(code, "Kms")
}

fate(key) := "is disabled" if key.after.exists

else := "is scheduled for deletion, and is unusable from that moment"

fix(c, key) := {"fix": "keep the key enabled", "edits": lib.advice([lib.put(key, "is_enabled", true)])} if {
	key.after.exists
} else := {
	"fix": $"keep the key, and keep key_arn at {key.name}. To stop managing it, remove it from the state",
	"edits": lib.advice(array.concat(
		[lib.removed(key)],
		[lib.put(c, "encryption_config.provider.key_arn", key.name) | c.address != ""],
	)),
}
