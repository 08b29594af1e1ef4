# METADATA
# description: Fargate profiles.
# custom:
#   types: [aws_eks_fargate_profile]
#   links:
#     aws_eks_fargate_profile.cluster_name: aws_eks_cluster
#     aws_eks_fargate_profile.pod_execution_role_arn: aws_iam_role
#     aws_eks_fargate_profile.subnet_ids: [aws_subnet]
#     aws_eks_cluster.vpc_config.subnet_ids: [aws_subnet]
#     aws_subnet.vpc_id: aws_vpc
package eksgate.constraints.fargate_profile

import data.eksgate.check
import data.eksgate.document
import input.after

# METADATA
# title: its name has a character that EKS does not take
# custom:
#   attribute: fargate_profile_name
#   error: Fargate profile name parameter contains invalid characters
#   fix: begin with a letter or digit, and go on with those, hyphens and underscores
#   source: bench-eks/fargate-name-charset
#   bad: {fargate_profile_name: jobs.v2}
#   good: {fargate_profile_name: jobs-v2}
fargate_name_malformed contains $"has the name {after.fargate_profile_name}" if {
	check.unlike(after.fargate_profile_name, `^[\pL\pN][\pL\pN_-]*$`)
}

# METADATA
# title: its name begins with eks-
# custom:
#   attribute: fargate_profile_name
#   error: fargate profile name starts with the reserved prefix
#   fix: begin the name with something else
#   source: eksctl/validation
#   bad: {fargate_profile_name: eks-jobs}
#   good: {fargate_profile_name: jobs}
fargate_name_reserved contains $"has the name {after.fargate_profile_name}" if {
	startswith(after.fargate_profile_name, "eks-")
}

# METADATA
# title: it has more than 5 selectors
# custom:
#   attribute: selector
#   error: Request contains more than 5 Selectors
#   doubt: that is a quota, which AWS may have changed for the account
#   fix: match several namespaces with a wildcard, or add a second profile
#   source: bench-eks/fargate-selectors-max-five
#   bad: {selector: {list_of: 6, like: {namespace: jobs-#}}}
#   good: {selector: {list_of: 5, like: {namespace: jobs-#}}}
fargate_too_many_selectors contains $"has {size} selectors" if size := check.beyond(after.selector, 5)

# METADATA
# title: the namespace of a selector is malformed
# custom:
#   attribute: selector
#   error: The namespace provided is invalid
#   fix: use small letters, digits, hyphens and the wildcards * and ?
#   source: bench-eks/fargate-selector-namespace-format
#   bad: {selector.namespace: batch_jobs}
#   good: {selector.namespace: batch-*}
fargate_namespace_malformed contains $"selects the namespace {selector.namespace}" if {
	some selector in after.selector
	check.unlike(without_wildcards(selector.namespace), check.dns_label)
}

# METADATA
# title: the key of a selector's label is malformed
# custom:
#   attribute: selector
#   error: Selector label provided is invalid
#   fix: use up to 63 letters, digits, hyphens, underscores and dots, with a letter or digit at each end
#   source: bench-eks/fargate-selector-label-key-format
#   bad: {selector.labels: {run on: fargate}}
#   good: {selector.labels: {run-on: fargate}}
fargate_label_malformed contains $"selects by the label {key}" if {
	some selector in after.selector
	some key, _ in selector.labels
	check.unlike(without_wildcards(key), check.label_key)
}

without_wildcards(text) := regex.replace(text, `[*?]`, "x")

# METADATA
# title: its role does not trust Fargate
# custom:
#   attribute: pod_execution_role_arn
#   error: Misconfigured PodExecutionRole
#   fix: allow sts:AssumeRole to the service eks-fargate-pods.amazonaws.com in the role's trust policy
#   source: provider/eks/fargate_profile
#   bad: {aws_iam_role.fargate.assume_role_policy.Statement.0.Principal.Service: eks.amazonaws.com}
#   good: {aws_iam_role.fargate.assume_role_policy.Statement.0.Principal.Service: eks-fargate-pods.amazonaws.com}
fargate_role_untrusting contains {
	"causes": [check.cause(role, "assume_role_policy", "does not trust eks-fargate-pods.amazonaws.com")],
	"why": "runs its pods as that role",
} if {
	some role in input.links.pod_execution_role_arn
	document.distrusts(role, "eks-fargate-pods")
}

# METADATA
# title: its role is in another account
# custom:
#   attribute: pod_execution_role_arn
#   error: Cross-account pass role
#   fix: use a role of the cluster's account
#   source: bench-eks/cluster-role-arn-account
#   bad: {pod_execution_role_arn: "arn:aws:iam::210987654321:role/fargate"}
#   good: {pod_execution_role_arn: "arn:aws:iam::123456789012:role/fargate"}
fargate_role_foreign contains check.foreign(after.pod_execution_role_arn)

# METADATA
# title: a subnet is outside its cluster's VPC
# custom:
#   attribute: subnet_ids
#   doubt: EKS refuses that of a node group, but no refusal of a profile is on record
#   fix: give it subnets of the cluster's VPC
#   source: guide/network-reqs
#   bad: {aws_subnet.nodes.vpc_id: vpc-0a1b2c3d}
#   good: {aws_subnet.nodes.vpc_id: aws_vpc.main.id}
fargate_subnet_in_other_vpc contains check.outside_vpc(subnet) if some subnet in input.links.subnet_ids
