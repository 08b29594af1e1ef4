# METADATA
# description: Pod Identity associations. workload-identity-invalid judges the trust of their roles.
# custom:
#   types: [aws_eks_pod_identity_association]
#   links:
#     aws_eks_pod_identity_association.cluster_name: aws_eks_cluster
package eksgate.constraints.pod_identity

import data.eksgate.check
import data.eksgate.lib
import input.after

# METADATA
# title: its namespace is malformed
# custom:
#   attribute: namespace
#   error: The parameter namespace contains invalid characters
#   fix: name one namespace. An association takes no wildcard
#   source: bench-eks/podidentity-namespace-format
#   bad: {namespace: orders-*}
#   good: {namespace: orders}
pod_identity_namespace_malformed contains $"names the namespace {after.namespace}" if {
	check.unlike(after.namespace, check.dns_label)
}

# METADATA
# title: its service account is malformed
# custom:
#   attribute: service_account
#   error: The parameter serviceAccount contains invalid characters
#   fix: name one service account, without its namespace. An association takes no wildcard
#   source: bench-eks/podidentity-service-account-format
#   bad: {service_account: "orders:app"}
#   good: {service_account: app}
pod_identity_account_malformed contains $"names the service account {after.service_account}" if {
	check.unlike(after.service_account, check.dns_name)
}

# METADATA
# title: its role is in another account
# custom:
#   attribute: role_arn
#   error: Cross-account pass role
#   fix: use a role of the cluster's account, and give the other as target_role_arn
#   source: bench-eks/podidentity-role-arn-account
#   bad: {role_arn: "arn:aws:iam::210987654321:role/app"}
#   good: {role_arn: "arn:aws:iam::123456789012:role/app"}
pod_identity_role_foreign contains check.foreign(after.role_arn)

# METADATA
# title: it has a session policy and session tags
# custom:
#   attribute: policy
#   with: [disable_session_tags]
#   error: disableSessionTags must be set to true
#   fix: set disable_session_tags to true, if no policy goes by those tags
#   source: bench-eks/podidentity-policy-requires-disable-session-tags
#   both: {policy: {Version: "2012-10-17", Statement: [{Effect: Deny, Action: "s3:*", Resource: "*"}]}}
#   bad: {disable_session_tags: false}
#   good: {disable_session_tags: true}
pod_identity_policy_with_tags contains {
	"why": "sets policy without disable_session_tags",
	"edits": lib.advice([lib.put(input, "disable_session_tags", true)]),
} if {
	check.given(after.policy)
	not after.disable_session_tags
}
