# METADATA
# title: EKS will refuse the cluster's subnets
# description: >-
#   A cluster needs subnets in two availability zones or more, and can never change its set of zones.
# custom:
#   family: cluster
#   level: error
package eksgate.rules.cluster_subnets_invalid

# Its findings come from the constraints that name it.
