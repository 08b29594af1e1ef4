# METADATA
# title: EKS will refuse a node group
# description: >-
#   Its sizes contradict each other, its image does not exist for its version, or a setting conflicts with its launch
#   template.
# custom:
#   family: compute
#   level: error
package eksgate.rules.node_group_invalid

# Its findings come from the constraints that name it.
