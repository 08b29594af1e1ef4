# METADATA
# description: What a local cluster on an Outpost does not have.
# custom:
#   types: [aws_eks_addon, aws_eks_node_group, aws_eks_fargate_profile, aws_eks_identity_provider_config]
#   links:
#     aws_eks_addon.cluster_name: aws_eks_cluster
#     aws_eks_node_group.cluster_name: aws_eks_cluster
#     aws_eks_fargate_profile.cluster_name: aws_eks_cluster
#     aws_eks_identity_provider_config.cluster_name: aws_eks_cluster
package eksgate.constraints.cluster_outpost

import data.eksgate.check

# METADATA
# title: its cluster is local to an Outpost
# custom:
#   attribute: cluster_name
#   only: create
#   doubt: eksctl refuses this, but no refusal by EKS is on record
#   fix: run self-managed nodes and add-ons there, or put the control plane in the region
#   source: eksctl/validation
#   bad: {aws_eks_cluster.this.outpost_config.control_plane_instance_type: m5.large}
#   good: {aws_eks_cluster.this.outpost_config: []}
outpost_lacks_feature contains $"belongs to {check.cluster.address}, which has outpost_config" if {
	check.known(check.cluster.after.outpost_config[0].control_plane_instance_type)
}
