# METADATA
# description: The tags of what EKS holds, with the provider's default tags.
# custom:
#   types:
#   - aws_eks_cluster
#   - aws_eks_node_group
#   - aws_eks_addon
#   - aws_eks_fargate_profile
#   - aws_eks_access_entry
#   - aws_eks_pod_identity_association
#   - aws_eks_identity_provider_config
package eksgate.constraints.eks_tags

import data.eksgate.check
import input.after

# METADATA
# title: it has more than 50 tags
# custom:
#   attribute: tags_all
#   fix: keep 50, with the provider's default tags
#   source: guide/eks-using-tags
#   bad: {tags_all: {map_of: 51}}
#   good: {tags_all: {map_of: 50}}
eks_too_many_tags contains check.on_tags($"has {size} tags") if size := check.beyond(after.tags_all, 50)

# METADATA
# title: a tag is too long
# custom:
#   attribute: tags_all
#   fix: keep a key to 128 characters, and a value to 256
#   source: guide/eks-using-tags
#   bad: {tags_all: {note: {text_of: 257}}}
#   good: {tags_all: {note: {text_of: 256}}}
eks_tag_too_long contains check.on_tags($"has the tag {key}") if some key in check.long_tags
