# METADATA
# description: A cluster's endpoints, and who may reach the public one.
# custom:
#   types: [aws_eks_cluster]
package eksgate.constraints.cluster_endpoint

import data.eksgate.check
import data.eksgate.lib
import input.after

access := after.vpc_config[0]

# EKS ignores the list while the public endpoint is off.
allowed := check.texts(access.public_access_cidrs) if access.endpoint_public_access == true

# METADATA
# title: both of its endpoints are off
# custom:
#   attribute: vpc_config.endpoint_public_access
#   with: [vpc_config.endpoint_private_access]
#   error: endpoint access cannot be false
#   fix: turn endpoint_private_access on
#   source: bench-eks/cluster-endpoint-both-disabled
#   both: {vpc_config.endpoint_public_access: false}
#   bad: {vpc_config.endpoint_private_access: false}
#   good: {vpc_config.endpoint_private_access: true}
cluster_endpoints_off contains {
	"why": "has neither a public nor a private endpoint",
	"edits": [lib.put(input, "vpc_config.endpoint_private_access", true)],
} if {
	[access.endpoint_public_access, access.endpoint_private_access] == [false, false]
}

# METADATA
# title: its public endpoint admits a private range
# custom:
#   attribute: vpc_config.public_access_cidrs
#   error: not allowed in publicAccessCidrs
#   fix: list public addresses, such as those of the NAT gateways. Private ones reach the private endpoint
#   source: guide/cluster-endpoint
#   bad: {vpc_config.public_access_cidrs: [10.1.0.0/27]}
#   good: {vpc_config.public_access_cidrs: [52.1.1.0/27]}
cluster_public_range_private contains $"has {range} in public_access_cidrs" if {
	some range in within(["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"])
}

# METADATA
# title: its public endpoint admits a range that is kept for examples
# custom:
#   attribute: vpc_config.public_access_cidrs
#   error: not allowed in publicAccessCidrs
#   level: note
#   doubt: such ranges often stand in for real ones in a configuration that is never applied, so this is only a note
#   fix: put the real addresses in place of the example's
#   source: guide/cluster-endpoint
#   bad: {vpc_config.public_access_cidrs: [203.0.113.0/24]}
#   good: {vpc_config.public_access_cidrs: [52.1.1.0/27]}
cluster_public_range_example contains $"has {range} in public_access_cidrs" if {
	some range in within(["192.0.2.0/24", "198.51.100.0/24", "203.0.113.0/24"])
}

# Nothing is held against a kind of range that the cluster is seen to have already.
within(blocks) := inside(blocks, allowed) if {
	inside(blocks, [range | some range in input.before.vpc_config[0].public_access_cidrs]) == set()
}

inside(blocks, ranges) := {range |
	some range in check.ranges(ranges)
	some block in blocks
	net.cidr_contains(block, range)
}

# METADATA
# title: its public endpoint admits something that is no range
# custom:
#   attribute: vpc_config.public_access_cidrs
#   doubt: the provider skips its own check of the list while the subnets are unknown, and makes it during the apply
#   fix: write each as ADDRESS/LENGTH
#   source: eks/VpcConfigRequest
#   bad: {vpc_config.public_access_cidrs: [52.1.1.1]}
#   good: {vpc_config.public_access_cidrs: [52.1.1.1/32]}
cluster_public_range_malformed contains $"has {text} in public_access_cidrs" if {
	some text in allowed
	not net.cidr_is_valid(text)
}

# METADATA
# title: its public endpoint admits an IPv6 range, and it uses IPv4
# custom:
#   attribute: vpc_config.public_access_cidrs
#   fix: list IPv4 ranges only
#   source: eks/VpcConfigRequest
#   bad: {vpc_config.public_access_cidrs: ["2600:1f18::/32"]}
#   good: {vpc_config.public_access_cidrs: [52.1.1.0/27]}
cluster_public_range_ipv6 contains $"has {range} in public_access_cidrs" if {
	is_ipv4
	some range in check.ranges(allowed)
	contains(range, ":")
}

is_ipv4 if not after.kubernetes_network_config

is_ipv4 if object.get(after.kubernetes_network_config[0], "ip_family", "ipv4") == "ipv4"

# METADATA
# title: its public endpoint admits more than 40 ranges
# custom:
#   attribute: vpc_config.public_access_cidrs
#   doubt: that is a quota, which AWS may have changed for the account
#   fix: merge neighbouring ranges, or reach the private endpoint through a VPN
#   source: https://docs.aws.amazon.com/general/latest/gr/eks.html
#   bad: {vpc_config.public_access_cidrs: {list_of: 41, like: 52.1.1.#/32}}
#   good: {vpc_config.public_access_cidrs: {list_of: 40, like: 52.1.1.#/32}}
cluster_too_many_public_ranges contains $"has {check.beyond(allowed, 40)} ranges in public_access_cidrs" if {
	check.beyond(allowed, 40)
}

# METADATA
# title: the update of its endpoints changes nothing
# custom:
#   attribute: vpc_config.public_access_cidrs
#   only: update
#   error: already at the desired configuration
#   doubt: that depends on the provider's version
#   fix: leave public_access_cidrs as it is. To admit everyone, write 0.0.0.0/0
#   source: provider/eks/cluster
#   seen: https://github.com/cookpad/terraform-aws-eks/issues/288
#   both: {before.vpc_config.public_access_cidrs: [0.0.0.0/0]}
#   bad: {vpc_config.public_access_cidrs: []}
#   good: {vpc_config.public_access_cidrs: [52.1.1.0/27]}
cluster_endpoint_update_idle contains "empties public_access_cidrs, and the provider sends no empty list" if {
	not access.public_access_cidrs
	switches := {"endpoint_public_access", "endpoint_private_access"}
	object.filter(access, switches) == object.filter(input.before.vpc_config[0], switches)
}
