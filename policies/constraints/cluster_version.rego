# METADATA
# description: The versions that EKS gives a cluster. The dates are in internal/dated.
# custom:
#   types: [aws_eks_cluster]
package eksgate.constraints.cluster_version

import data.eksgate.check
import data.eksgate.lib
import input.after

support := data.dated.kubernetes.versions[after.version]

# METADATA
# title: its version is not of the form 1.34
# custom:
#   attribute: version
#   error: unsupported Kubernetes version v?\d+\.\d+\.\d
#   fix: give the major and minor number alone
#   source: bench-eks/cluster-version-unsupported
#   bad: {version: 1.34.0}
#   good: {version: "1.34"}
cluster_version_malformed contains $"asks for the version {after.version}" if check.unlike(after.version, `^\d+\.\d+$`)

# METADATA
# title: its version can no longer be created
# custom:
#   attribute: version
#   only: create
#   error: unsupported Kubernetes version( \d+\.\d+)?([^.\d ]|\.? [^\dv]|\.?$)
#   fix: choose a version in standard support, which aws eks describe-cluster-versions lists
#   source: bench-eks/cluster-version-unsupported
#   bad: {version: "1.24"}
#   good: {version: "1.34"}
cluster_version_retired contains {
	"why": $"asks for {after.version}, and the oldest version that EKS creates is {data.dated.oldest.version}",
	"doubt": retirement_doubt,
} if {
	lib.minor(after.version) < lib.minor(data.dated.oldest.version)
	not is_supported
}

# A version that is too old for the table has no dates.
is_supported if support.extended_ends >= check.today

default retirement_doubt := ""

retirement_doubt := "the old cluster still holds the name by then, which stops the apply with nothing destroyed" if {
	input.resource.create_first
	input.cluster.before.exists
}

# METADATA
# title: it asks for standard support, which has ended for its version
# custom:
#   attribute: upgrade_policy.support_type
#   only: create
#   error: only supported under extended support
#   doubt: that answer is known only from an emulator of EKS
#   fix: choose a newer version, or the support type EXTENDED
#   source: eks/UpgradePolicyRequest
#   both: {upgrade_policy.support_type: STANDARD}
#   bad: {version: "1.32"}
#   good: {version: "1.36"}
cluster_standard_support_ended contains standard_ended

# METADATA
# title: it leaves extended support after that has begun
# custom:
#   attribute: upgrade_policy.support_type
#   only: update
#   fix: upgrade the cluster to a version in standard support first
#   source: eks/UpdateClusterConfig
#   both: {before.upgrade_policy.support_type: EXTENDED, upgrade_policy.support_type: STANDARD}
#   bad: {before.version: "1.32", version: "1.32"}
#   good: {before.version: "1.36", version: "1.36"}
cluster_extended_support_begun contains standard_ended

standard_ended := $"asks for STANDARD at {after.version}, whose standard support ended on {support.standard_ends}" if {
	after.upgrade_policy[0].support_type == "STANDARD"
	support.standard_ends < check.today
}
