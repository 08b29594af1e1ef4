# Access entries, the authentication mode and aws-auth.

- pattern: access entry resource is already in use
  rule: access-entry-conflict
  meaning: the principal has an access entry on this cluster already
  causes:
    - "EKS made it, for the creator, a managed node group or a Fargate profile: terraform state list does not have it"
    - "it is declared twice, or changed its address with no moved block: the plan names the principal twice"
  fix: import the entry as CLUSTER:PRINCIPAL_ARN, or remove the duplicate
  recovery: the existing entry is untouched. If the same apply destroyed the old one, apply again to restore it and its policies
  example: 'ResourceInUseException: The specified access entry resource is already in use on this cluster.'

- pattern: authentication mode must be set to one of
  rule: access-entry-invalid
  meaning: an access entry was sent to a cluster in CONFIG_MAP mode
  fix: change the mode to API_AND_CONFIG_MAP first, in an apply of its own
  example: 'InvalidRequestException: The cluster''s authentication mode must be set to one of [API, API_AND_CONFIG_MAP] to perform this operation.'

- pattern: Unsupported authentication mode update
  rule: auth-mode-illegal
  meaning: the authentication mode skipped a step, or went back
  fix: move one step in each apply, from CONFIG_MAP to API_AND_CONFIG_MAP to API. There is no way back
  recovery: the mode is unchanged
  example: 'InvalidParameterException: Unsupported authentication mode update from CONFIG_MAP to API'

- pattern: bootstrapClusterCreatorAdminPermissions must be true
  rule: auth-mode-illegal
  meaning: a new cluster in CONFIG_MAP mode has to make its creator an admin
  fix: use API_AND_CONFIG_MAP, or turn bootstrap_cluster_creator_admin_permissions on
  recovery: no cluster was created
  example: 'InvalidParameterException: bootstrapClusterCreatorAdminPermissions must be true if cluster authentication mode is set to CONFIG_MAP'

- pattern: 'kubernetes group name \S+ is invalid'
  rule: access-entry-invalid
  meaning: "an access entry asked for a group that begins with system:"
  fix: drop the group. For system:masters, associate AmazonEKSClusterAdminPolicy with the scope cluster
  example: 'InvalidParameterException: The kubernetes group name system:masters is invalid, it cannot start with system:'

- pattern: The specified principalArn is invalid
  rule: access-entry-invalid
  meaning: an access entry names a principal that IAM does not have
  causes:
    - "the ARN lacks its path, as it would in aws-auth: compare it with aws iam get-role"
    - "the role does not exist, or did not yet: aws iam get-role fails, or a second apply works"
  fix: give the full ARN, best by reference to the role
  example: 'InvalidParameterException: The specified principalArn is invalid: invalid principal.'

- pattern: The username must not begin with
  rule: access-entry-invalid
  meaning: an access entry was sent a reserved username, as happens when a node's entry is updated
  fix: leave kubernetes_groups and user_name unset on node entries, and avoid reserved prefixes on others
  example: 'InvalidParameterException: The username must not begin with system:'

- pattern: principalArn value of a Service Linked Role
  rule: access-entry-invalid
  meaning: an access entry names a service-linked role
  fix: remove the entry. Keep the role in aws-auth if its service makes no entry of its own
  example: 'The caller is not allowed to modify access entries with a principalArn value of a Service Linked Role'

- pattern: The principalArn parameter format is not valid
  rule: access-entry-invalid
  meaning: an access entry names something that is no IAM role or user, such as an STS session
  fix: name the role. aws_iam_session_context gives a session's role as issuer_arn
  example: 'InvalidParameterException: The principalArn parameter format is not valid'

- pattern: The policyArn parameter format is not valid|can only be performed on Access Entries with a type of
  rule: access-entry-invalid
  meaning: a policy association names no EKS access policy, or an entry whose type takes none
  fix: use arn:aws:eks::aws:cluster-access-policy/NAME, on an entry of the type STANDARD
  example: 'InvalidParameterException: The policyArn parameter format is not valid'

- pattern: The specified principalArn could not be found
  rule: access-entry-invalid
  meaning: a policy was associated with a principal that has no access entry
  fix: create the entry, and take the association's principal_arn from it
  example: 'ResourceNotFoundException: The specified principalArn could not be found.'

- pattern: configmaps "aws-auth" already exists
  rule: aws-auth-exists
  meaning: aws-auth was created by EKS, or by an earlier run, before Terraform got to it
  fix: import it as kube-system/aws-auth, and keep the rows that the next plan shows
  recovery: the ConfigMap is untouched. Do not delete it
  example: 'configmaps "aws-auth" already exists'

- pattern: '(?i)configmap "aws-auth" does not exist'
  rule: aws-auth-missing
  meaning: aws-auth was patched before anything had created it
  fix: create it with kubernetes_config_map_v1, or make the patch depend on a managed node group or Fargate profile
  example: 'The configmap "aws-auth" does not exist'

- pattern: Field manager conflict
  rule: aws-auth-overwritten
  meaning: another writer owns the field that Terraform tried to set. In aws-auth, that is EKS or kubectl
  fix: copy the live content into the configuration first, and only then set force = true
  recovery: the object is untouched
  example: 'Field manager conflict'

- pattern: Pod execution role is not found in auth config
  rule: fargate-auth-migration
  meaning: the cluster has no working grant for the Fargate pod execution role
  causes:
    - "its row was dropped from aws-auth, or the mode changed: kubectl -n kube-system get configmap aws-auth lacks it"
    - "the role was recreated, and its entry is stale: eksgate audit shows that"
  fix: keep the role's row in aws-auth until its FARGATE_LINUX entry is seen to work
  recovery: restore the row, or delete the entry and recreate the profile. Then restart the pending pods
  example: 'Pod execution role is not found in auth config or does not have all required permissions for launching fargate pods.'
