# IAM, KMS and credentials.

- pattern: 'EntityAlreadyExists: (Role|User) with name'
  rule: replacement-collides
  meaning: Terraform tried to create a role or user whose name is taken
  causes:
    - "it is replaced create-first under a fixed name: the plan showed +/-"
    - "it changed its address with no moved block: the plan destroyed one of the same name"
    - "it exists outside this state: the plan only created it"
  fix: use name_prefix, add a moved block, or import it
  recovery: check with aws iam get-role that it still exists. If it was deleted, recreate its access entries once it is back
  example: 'EntityAlreadyExists: Role with name ops already exists.'

- pattern: The new key policy will not allow you to update the key policy
  rule: kms-key-lost
  meaning: KMS refused a key policy that would leave the caller unable to manage the key
  fix: keep a statement for the account's root, or list the caller among the key's administrators
  recovery: the key keeps its old policy
  example: 'MalformedPolicyDocumentException: The new key policy will not allow you to update the key policy in the future.'

- pattern: 'because no resource-based policy allows the kms:'
  rule: kms-key-lost
  meaning: the key's policy does not name the caller, as when it names only whoever created the key
  fix: give the key a statement for the account's root, and name its administrators
  recovery: run as the identity that the policy names. If that is gone, only AWS Support can restore access to the key
  example: 'not authorized because no resource-based policy allows the kms:DescribeKey action'

- pattern: 'finding IAM OIDC Provider by url.*not found'
  rule: irsa-provider-removed
  meaning: IAM has no OIDC provider for the cluster's issuer, which was removed or registered under another host
  fix: register the provider under the issuer URL that aws eks describe-cluster gives
  recovery: once it is back, restart the pods that assume roles
  example: 'finding IAM OIDC Provider by url (https://oidc.eks.us-east-1.amazonaws.com/id/0A1B): not found'

- pattern: 'Cannot exceed quota for PolicySize|Maximum policy size of \d+ bytes exceeded'
  meaning: the policy is longer than IAM allows, which is 6,144 characters for a managed one and 10,240 for all of a role's inline ones
  fix: split it into two policies, or shorten it. A managed one can become inline, as with enable_inline_policy in the Karpenter module
  example: 'LimitExceeded: Cannot exceed quota for PolicySize: 6144'

- pattern: 'Cannot exceed quota for ACLSizePerRole'
  meaning: the role's trust policy is longer than the account's quota, which begins at 2,048 characters
  fix: merge its subjects into one StringLike condition, use a role for each cluster or Pod Identity, or ask for an increase in Service Quotas
  example: 'LimitExceeded: Cannot exceed quota for ACLSizePerRole: 2048'

- pattern: 'Cannot exceed quota for PoliciesPerRole'
  meaning: the role has as many managed policies as the account's quota allows
  fix: merge some, make one inline, or ask for an increase in Service Quotas
  example: 'LimitExceeded: Cannot exceed quota for PoliciesPerRole: 10'

- pattern: 'one or more invalid principals'
  meaning: the key's policy names a principal that does not exist
  causes:
    - "it names AWSServiceRoleForAutoScaling, which a new account lacks: aws iam get-role fails"
    - "it names a role that is not made yet, is deleted, or lacks its path, as an SSO role's ARN may"
  fix: create the service-linked role with aws iam create-service-linked-role --aws-service-name autoscaling.amazonaws.com, and take other ARNs by reference
  example: 'creating KMS Key: MalformedPolicyDocumentException: Policy contains a statement with one or more invalid principals.'
  source: https://github.com/terraform-aws-modules/terraform-aws-eks/issues/3013

- pattern: 'Invalid principal in policy'
  meaning: the policy names a principal that does not exist, or that is no ARN
  fix: take the principal's ARN by reference, so that it is made first. A wildcard belongs in a condition on aws:PrincipalArn
  example: 'MalformedPolicyDocument: Invalid principal in policy: "AWS":"arn:aws:iam::123456789012:role/gone"'

- pattern: 'MalformedPolicyDocument'
  breadth: symptom
  meaning: IAM or KMS refused the grammar of the policy in ${address}
  causes:
    - "a statement has no resources, actions or principals, as when a list of ARNs is empty"
    - "a trust policy has a Resource, a permissions policy has a Principal, or a Sid is repeated"
    - "an ARN is malformed, or is of another partition"
  fix: the end of the error names the fault. aws accessanalyzer validate-policy checks a mended document
  example: 'MalformedPolicyDocument: Policy statement must contain actions.'

- pattern: 'does not exist or is not attachable'
  meaning: there is no managed policy with that ARN
  fix: correct the ARN, with its path, such as service-role/, and its partition. aws iam list-policies has it. Take one of your own by reference
  example: 'NoSuchEntity: Policy arn:aws:iam::aws:policy/AmazonEBSCSIDriverPolicy does not exist or is not attachable.'

- pattern: '\bDeleteConflict\b'
  meaning: IAM will not delete ${object} while it has policies, attachments or an instance profile
  causes:
    - "something outside this state attached it, as Karpenter and EKS do with instance profiles: aws iam list-instance-profiles-for-role and list-entities-for-policy"
    - "a policy is replaced while it is attached, and is not create_before_destroy"
  fix: detach or remove what holds it. For a role, force_detach_policies does that
  example: 'deleting IAM Role (nodes): DeleteConflict: Cannot delete entity, must remove roles from instance profile first.'

- pattern: 'EntityAlreadyExists: Provider with url'
  rule: name-taken
  meaning: the account has an IAM OIDC provider for that issuer already
  fix: keep one. Turn enable_irsa off or drop your own aws_iam_openid_connect_provider, or import it by its ARN
  example: 'EntityAlreadyExists: Provider with url https://oidc.eks.us-east-1.amazonaws.com/id/0A1B already exists.'

- pattern: 'Service role name \S+ has been taken'
  rule: name-taken
  meaning: the account has that service-linked role already
  fix: drop the aws_iam_service_linked_role, or import it by its ARN
  example: 'InvalidInput: Service role name AWSServiceRoleForEC2Spot has been taken in this account, please try a different suffix.'

- pattern: 'KMSInvalidStateException|\bDisabledException\b'
  rule: kms-key-lost
  meaning: the KMS key is disabled or pending deletion
  fix: run aws kms cancel-key-deletion and aws kms enable-key, or use another key
  example: 'KMSInvalidStateException: arn:aws:kms:us-east-1:123456789012:key/0a1b is pending deletion.'

- pattern: '\bExpiredToken(Exception)?\b|\bRequestExpired\b|security token included in the request is expired|SSO (session|token) .{0,40}expired'
  meaning: the AWS credentials expired, as a session of one hour does during a long apply
  fix: sign in again, with a longer session. In GitHub Actions, raise role-duration-seconds and the role's max_session_duration
  recovery: AWS goes on with what had begun. If the state was not saved, push errored.tfstate and unlock it before the next plan
  example: 'ExpiredTokenException: The security token included in the request is expired'

- pattern: 'InvalidClientTokenId|UnrecognizedClientException|SignatureDoesNotMatch|InvalidSignatureException'
  meaning: AWS does not accept the credentials
  causes:
    - "they are wrong, revoked or lack their session token: aws sts get-caller-identity fails too"
    - "the region is not enabled for the account, or is in another partition"
  fix: renew the credentials, and check the region
  example: 'InvalidClientTokenId: The security token included in the request is invalid.'
