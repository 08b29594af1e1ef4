# METADATA
# title: The authentication mode skips a step or goes back
# description: >-
#   EKS moves only from CONFIG_MAP to API_AND_CONFIG_MAP and from there to API. The provider plans other moves, and
#   the apply fails.
# custom:
#   family: authentication-mode
#   level: error
#   supersedes:
#   - who-is-left
#   - access-entry-conflict
#   - access-entry-invalid
#   - access-entry-shadows-aws-auth
#   - fargate-auth-migration
package eksgate.rules.auth_mode_illegal

import data.eksgate.lib

deny contains lib.on_cluster(c, c, "access_config.authentication_mode", {
	"msg": $"the apply will stop: EKS will not move cluster {c.name} from {c.before.mode} to {c.after.mode}",
	"chain": [lib.mode_step(c)],
	"fix": remedy[0],
	"edits": [object.union(lib.put(c, "access_config.authentication_mode", remedy[1]), {
		"advice": distance < 0,
		"then": $"apply this, and set the mode to {c.after.mode} in a later change",
	})],
}) if {
	some c in input.eks.clusters
	distance := lib.mode_distance(c)
	not distance in {0, 1}
	remedy := fix(c, distance)
}

deny contains lib.on_cluster(c, c, "access_config.authentication_mode", {
	"msg": $"the apply will stop: EKS will not create cluster {c.name} in CONFIG_MAP mode without its creator as an admin",
	"chain": [lib.step(c, "access_config", $"{c.address} has bootstrap_cluster_creator_admin_permissions off")],
	"fix": "use a mode with access entries, or turn the flag on",
	"edits": lib.advice([lib.put(c, "access_config.authentication_mode", "API_AND_CONFIG_MAP")]),
}) if {
	some c in input.eks.clusters
	c.action == "create"
	c.after.mode == "CONFIG_MAP"
	not c.after.creator_admin
}

fix(_, 2) := ["take one step in each apply, and add entries in between with eksgate migrate", "API_AND_CONFIG_MAP"]

fix(c, distance) := ["there is no way back: keep the mode, and use access entries", c.before.mode] if distance < 0
