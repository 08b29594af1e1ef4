# METADATA
# description: The associations of access policies.
# custom:
#   types: [aws_eks_access_policy_association]
package eksgate.constraints.access_policy

import data.eksgate.check
import data.eksgate.lib
import input.after

scope := after.access_scope[0]

# METADATA
# title: it names no EKS access policy
# custom:
#   attribute: policy_arn
#   rule: access-entry-invalid
#   error: The policyArn parameter format is not valid
#   fix: use an ARN of the form arn:aws:eks::aws:cluster-access-policy/NAME
#   source: bench-eks/accessentry-policy-arn-form
#   bad: {policy_arn: "arn:aws:iam::aws:policy/AdministratorAccess"}
#   good: {policy_arn: "arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy"}
association_policy_malformed contains $"names {after.policy_arn}, which is no EKS access policy" if {
	check.unlike(after.policy_arn, `^arn:[\w-]+:eks::aws:cluster-access-policy/\w+$`)
}

# METADATA
# title: its policy is in another partition
# custom:
#   attribute: policy_arn
#   error: policyArn could not be found
#   fix: take the partition from the data source aws_partition
#   source: bench-eks/accessentry-policy-arn-partition
#   bad: {policy_arn: "arn:aws-cn:eks::aws:cluster-access-policy/AmazonEKSViewPolicy"}
#   good: {policy_arn: "arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy"}
association_policy_in_other_partition contains check.other_partition(after.policy_arn)

# METADATA
# title: it gives a policy to an entry for nodes
# custom:
#   attribute: policy_arn
#   rule: access-entry-invalid
#   error: can only be performed on Access Entries with a type of
#   fix: remove the association, as nodes need no policy
#   source: bench-eks/accessentry-node-type-forbids-policies
#   bad: {aws_eks_access_entry.ops.type: EC2_LINUX}
#   good: {aws_eks_access_entry.ops.type: EC2}
association_on_node_entry contains $"gives a policy to an entry of type {entry.after.type}" if {
	entry := lib.grant(input.principal, "entry")
	not entry.after.type in {"STANDARD", "EC2", ""}
}

# METADATA
# title: it has the scope namespace and lists none
# custom:
#   attribute: access_scope
#   rule: access-entry-invalid
#   error: At least 1 namespace must be provided
#   fix: list the namespaces, or use the scope cluster
#   source: bench-eks/accessentry-scope-namespace-requires-namespaces
#   both: {access_scope.type: namespace}
#   bad: {access_scope.namespaces: []}
#   good: {access_scope.namespaces: [orders]}
association_without_namespaces contains "has no namespaces in its access_scope" if {
	scope.type == "namespace"
	not scope.namespaces
}

# METADATA
# title: it has the scope cluster and lists namespaces
# custom:
#   attribute: access_scope
#   error: should not include namespaces
#   fix: use the scope namespace. Dropping the list instead grants the policy in the whole cluster
#   source: bench-eks/accessentry-scope-cluster-forbids-namespaces
#   both: {access_scope.namespaces: [orders]}
#   bad: {access_scope.type: cluster}
#   good: {access_scope.type: namespace}
association_cluster_scope_with_namespaces contains "has namespaces in an access_scope of the type cluster" if {
	scope.type == "cluster"
	is_array(scope.namespaces)
}
