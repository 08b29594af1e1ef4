# METADATA
# description: Auto Mode.
# custom:
#   types: [aws_eks_cluster]
package eksgate.constraints.cluster_auto_mode

import data.eksgate.check
import data.eksgate.lib
import input.after

compute := after.compute_config[0]

# METADATA
# title: it has node pools and no node role
# custom:
#   attribute: compute_config.node_pools
#   error: nodePool list cannot be populated
#   fix: set node_role_arn, or leave node_pools out
#   source: bench-eks/cluster-automode-nodepools-need-noderole
#   both: {compute_config.enabled: true, compute_config.node_pools: [system]}
#   bad: {compute_config.node_role_arn: null}
#   good: {compute_config.node_role_arn: "arn:aws:iam::123456789012:role/nodes"}
auto_mode_pools_without_role contains "sets node_pools without node_role_arn" if {
	compute.enabled == true
	check.given(compute.node_pools)
	not compute.node_role_arn
}

# METADATA
# title: it has a node role and no node pool
# description: >-
#   The provider never fills the role in, so one that is unknown is set.
# custom:
#   attribute: compute_config.node_role_arn
#   with: [compute_config.node_pools]
#   error: nodeRoleArn is not null or empty, nodePool value\(s\) must be provided
#   fix: name a pool in node_pools, or send no node role. With the community module, leave node_pools out
#   source: eks/ComputeConfigRequest
#   seen: https://github.com/aws/aws-cdk/pull/33894
#   both: {compute_config.enabled: true, compute_config.node_role_arn: "arn:aws:iam::123456789012:role/nodes"}
#   bad: {compute_config.node_pools: []}
#   good: {compute_config.node_pools: [system]}
auto_mode_role_without_pools contains "sets node_role_arn, and node_pools is empty" if {
	compute.enabled == true
	compute.node_role_arn
	not compute.node_pools
}

# METADATA
# title: its node role is in another account
# custom:
#   attribute: compute_config.node_role_arn
#   error: Cross-account pass role
#   fix: use a role of the cluster's account
#   source: bench-eks/cluster-role-arn-account
#   both: {compute_config.enabled: true, compute_config.node_pools: [system]}
#   bad: {compute_config.node_role_arn: "arn:aws:iam::210987654321:role/nodes"}
#   good: {compute_config.node_role_arn: "arn:aws:iam::123456789012:role/nodes"}
auto_mode_role_foreign contains check.foreign(compute.node_role_arn)

# METADATA
# title: it has Auto Mode in CONFIG_MAP mode
# custom:
#   attribute: compute_config.enabled
#   error: you must use an EKS access config
#   fix: set the authentication mode to API_AND_CONFIG_MAP or API
#   source: bench-eks/cluster-automode-requires-api-auth
#   both: {compute_config.enabled: true}
#   bad: {access_config.authentication_mode: CONFIG_MAP}
#   good: {access_config.authentication_mode: API}
auto_mode_without_entries contains "turns Auto Mode on, whose nodes sign in by access entries" if {
	compute.enabled == true
	check.lacks_entries
}

# METADATA
# title: it has Auto Mode and the self-managed add-ons
# custom:
#   attribute: bootstrap_self_managed_addons
#   only: create
#   error: bootstrapSelfManagedAddons must be set to false
#   doubt: EKS refused that in 2024, and may not any more
#   fix: set bootstrap_self_managed_addons to false
#   source: eks/CreateCluster
#   seen: https://github.com/hashicorp/terraform-provider-aws/issues/40483
#   both: {compute_config.enabled: true}
#   bad: {bootstrap_self_managed_addons: true}
#   good: {bootstrap_self_managed_addons: false}
auto_mode_with_bootstrap contains {
	"why": "has bootstrap_self_managed_addons on, as it is by default",
	"edits": [lib.put(input, "bootstrap_self_managed_addons", false)],
} if {
	[compute.enabled, after.bootstrap_self_managed_addons] == [true, true]
}

# METADATA
# title: the update of Auto Mode holds no setting
# custom:
#   attribute: compute_config
#   only: update
#   error: The type for cluster update was not provided
#   doubt: that depends on the provider's version
#   fix: keep the blocks of Auto Mode with enabled = false, or upgrade the provider
#   source: provider/eks/cluster
#   seen: https://github.com/terraform-aws-modules/terraform-aws-eks/issues/3362
#   both: {before.compute_config.enabled: false}
#   bad: {compute_config: []}
#   good: {compute_config.enabled: true}
auto_mode_update_empty contains "drops compute_config while Auto Mode is off" if {
	input.before.compute_config[0].enabled == false
	not after.compute_config
}

# METADATA
# title: the update of Auto Mode changes nothing
# custom:
#   attribute: compute_config
#   only: update
#   error: No changes needed for EKS Auto Mode
#   doubt: that depends on the provider's version
#   fix: leave the blocks of Auto Mode out, or upgrade the provider
#   source: provider/eks/cluster
#   seen: https://github.com/terraform-aws-modules/terraform-aws-eks/issues/3528
#   both: {before.compute_config: []}
#   bad: {compute_config.enabled: false}
#   good: {compute_config.enabled: true}
auto_mode_update_idle contains "adds compute_config with Auto Mode off, as it is already" if {
	not input.before.compute_config
	compute.enabled == false
}
