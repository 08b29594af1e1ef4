# METADATA
# description: A cluster's role and key.
# custom:
#   types: [aws_eks_cluster]
#   links:
#     aws_eks_cluster.role_arn: aws_iam_role
#     aws_eks_cluster.encryption_config.provider.key_arn: aws_kms_key
package eksgate.constraints.cluster_identity

import data.eksgate.check
import data.eksgate.document
import input.after

# METADATA
# title: its role does not trust EKS
# custom:
#   attribute: role_arn
#   only: create
#   error: Role could not be assumed because the trusted entity is not correct
#   fix: allow sts:AssumeRole to the service eks.amazonaws.com in the role's trust policy
#   source: provider/eks/cluster
#   bad: {aws_iam_role.cluster.assume_role_policy.Statement.0.Principal.Service: ec2.amazonaws.com}
#   good: {aws_iam_role.cluster.assume_role_policy.Statement.0.Principal.Service: eks.amazonaws.com}
cluster_role_untrusting contains {
	"causes": [check.cause(role, "assume_role_policy", "does not trust eks.amazonaws.com")],
	"why": "runs as that role",
} if {
	not after.outpost_config # a local cluster's role trusts EC2
	some role in input.links.role_arn
	document.distrusts(role, "eks")
}

# METADATA
# title: its role is in another account
# custom:
#   attribute: role_arn
#   only: create
#   error: Cross-account pass role
#   fix: use a role of the cluster's account
#   source: bench-eks/cluster-role-arn-account
#   bad: {role_arn: "arn:aws:iam::210987654321:role/cluster"}
#   good: {role_arn: "arn:aws:iam::123456789012:role/cluster"}
cluster_role_foreign contains check.foreign(after.role_arn)

# METADATA
# title: its key is in another region
# custom:
#   attribute: encryption_config.provider.key_arn
#   error: keyArn for encryptionConfig is scoped to invalid aws region
#   fix: use a key of the cluster's region. A replica of a multi-region key has an ARN of its own there
#   source: bench-eks/cluster-encryption-kms-key-region
#   bad: {encryption_config.provider.key_arn: "arn:aws:kms:eu-west-1:123456789012:key/1"}
#   good: {encryption_config.provider.key_arn: "arn:aws:kms:us-east-1:123456789012:key/1"}
cluster_key_in_other_region contains $"is in {input.region}, and its key in {region}" if {
	is_first_key
	region := check.arn(after.encryption_config[0].provider[0].key_arn).region
	region != input.region
}

# The provider sends a key only to a cluster that has none.
is_first_key if not input.before.encryption_config

# METADATA
# title: its key is not one for symmetric encryption
# custom:
#   attribute: encryption_config.provider.key_arn
#   fix: use a key of the kind SYMMETRIC_DEFAULT
#   source: eks/Provider
#   bad: {aws_kms_key.secrets.customer_master_key_spec: RSA_2048}
#   good: {aws_kms_key.secrets.customer_master_key_spec: SYMMETRIC_DEFAULT}
cluster_key_asymmetric contains $"uses {key.address}, which is of the kind {key.after.customer_master_key_spec}" if {
	is_first_key
	some key in input.links["encryption_config.provider.key_arn"]
	check.unlike(key.after.customer_master_key_spec, `^SYMMETRIC_DEFAULT$`)
}
