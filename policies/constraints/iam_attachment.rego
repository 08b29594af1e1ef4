# METADATA
# description: The managed policies on a role that a cluster uses.
# custom:
#   types: [aws_iam_role_policy_attachment]
package eksgate.constraints.iam_attachment

import data.eksgate.check
import input.after

# METADATA
# title: its policy is in another partition
# custom:
#   attribute: policy_arn
#   error: Invalid ARN partition
#   fix: take the partition from the data source aws_partition
#   source: bench-iam/policy-arn-partition
#   bad: {policy_arn: "arn:aws-us-gov:iam::aws:policy/AmazonEKS_CNI_Policy"}
#   good: {policy_arn: "arn:aws:iam::aws:policy/AmazonEKS_CNI_Policy"}
attachment_policy_in_other_partition contains check.other_partition(after.policy_arn)

# METADATA
# title: it attaches an EKS access policy to a role
# custom:
#   attribute: policy_arn
#   doubt: AWS documents that these are no IAM policies, but no refusal of one is on record
#   fix: give the role an access entry, and the policy with aws_eks_access_policy_association
#   source: guide/access-policies
#   bad: {policy_arn: "arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy"}
#   good: {policy_arn: "arn:aws:iam::aws:policy/AmazonEKS_CNI_Policy"}
attachment_of_access_policy contains $"names {after.policy_arn}" if check.arn(after.policy_arn).service == "eks"
