# The control plane.

- pattern: Cluster already exists with name
  rule: cluster-replaced
  meaning: Terraform tried to create a cluster whose name is taken
  causes:
    - "the cluster is being replaced create-first: the plan said \"forces replacement\" beside the attribute"
    - "the cluster is not in this state: the plan said \"will be created\""
  fix: undo the change that forces the replacement, or import the cluster. Do not delete it
  recovery: the cluster is intact, but earlier steps have run. Plan again with the cause undone, and read that plan with care
  example: 'ResourceInUseException: Cluster already exists with name: prod'

- pattern: 'must be updated to match cluster version|Nodegroup Kubernetes version .*(should be equal to|is not compatible with|cannot be greater than)'
  rule: version-step-illegal
  meaning: the versions of the control plane and a node group would be too far apart
  fix: bring the node groups up to the control plane's version first, and upgrade the control plane in the next apply
  recovery: the refused step changed nothing
  example: 'Nodegroups apps must be updated to match cluster version 1.31 before updating cluster version'

- pattern: 'exact set of AZs|Subnets specified must be in at least two different AZs'
  rule: cluster-subnets-invalid
  meaning: a cluster needs subnets in two availability zones or more, and cannot change its set of zones
  fix: keep the control plane's subnets in their zones, and give other zones to the node groups
  recovery: the subnets are unchanged
  example: 'Subnets specified must be in at least two different AZs'

- pattern: 'UnsupportedAvailabilityZoneException'
  rule: cluster-subnets-invalid
  meaning: EKS runs no control plane in one of the subnets' availability zones
  fix: use the zones that the error lists. Node groups may still use the other
  recovery: no cluster was created
  example: 'UnsupportedAvailabilityZoneException: Cannot create cluster ''prod'' because us-east-1e does not currently have sufficient capacity'

- pattern: '[Cc]luster has (nodegroups|node groups).* attached'
  meaning: a cluster cannot be deleted while it has node groups or Fargate profiles
  fix: delete those that are in no state, or in another one, first. aws eks list-nodegroups shows them
  recovery: the cluster is intact. Destroy again once they are gone
  example: 'ResourceInUseException: Cluster has nodegroups attached'

- pattern: issuer URL must differ from the cluster|Only one identity provider config
  rule: identity-provider-invalid
  meaning: the OIDC identity provider has the cluster's own issuer, or is a second one
  fix: keep one identity provider, with an issuer of its own. IRSA needs none
  example: 'InvalidParameterException: Only one identity provider config is allowed'

- pattern: 'ResourceInUseException.*(update|Update).* in progress'
  rule: cluster-busy
  meaning: the cluster was in the middle of another update
  fix: wait until aws eks list-updates shows none in progress
  example: 'ResourceInUseException: Cannot VersionUpdate because cluster prod currently has update 0a1b in progress'

- pattern: '[Uu]nsupported Kubernetes version'
  operation: create
  rule: version-step-illegal
  meaning: EKS creates no cluster of that version, which it no longer offers, or not yet
  fix: choose a version that aws eks describe-cluster-versions lists, and write it as a string without a patch number, such as "1.30"
  recovery: no cluster was created
  example: 'creating EKS Cluster (prod): InvalidParameterException: unsupported Kubernetes version'
  source: https://github.com/datarevenue-berlin/OpenMLOps/issues/109

- pattern: 'Unsupported Kubernetes minor version update|[Uu]nsupported Kubernetes version'
  rule: version-step-illegal
  meaning: EKS refused the version of the control plane
  causes:
    - "it skips a minor version, or goes back, perhaps after EKS upgraded the cluster by itself: aws eks describe-cluster gives the present one"
    - "EKS does not offer that version, or no longer does: aws eks describe-cluster-versions lists them"
  fix: go up one minor version in each apply. If EKS has upgraded the cluster, set the version that it has now
  recovery: the version is unchanged
  example: 'Unsupported Kubernetes minor version update from 1.30 to 1.33'

- pattern: 'already at the desired configuration|No changes needed for the logging config'
  meaning: EKS refused an update that changes nothing
  causes:
    - "public_access_cidrs is empty or unset, and EKS reports 0.0.0.0/0, so every plan shows a change"
    - "someone has made the same change by hand since the plan: a new plan no longer shows it"
  fix: set public_access_cidrs to what aws eks describe-cluster shows, or to null while public access is off. Then plan again
  example: 'InvalidParameterException: Cluster is already at the desired configuration with endpointPrivateAccess: true'
  source: https://github.com/cookpad/terraform-aws-eks/issues/288

- pattern: 'No changes needed for EKS Auto Mode|The type for cluster update was not provided'
  meaning: the provider sent an update of Auto Mode that is incomplete, or that changes nothing
  causes:
    - "Auto Mode is being turned off by dropping its blocks: the plan removes compute_config or storage_config"
    - "the cluster never had Auto Mode, and the provider or the module now sends enabled = false: the plan adds that"
  fix: >-
    upgrade the AWS provider. To turn Auto Mode off, keep compute_config, storage_config.block_storage and
    elastic_load_balancing, and set enabled = false in all three. Where it was never on, leave all three out
  example: 'updating EKS Cluster (prod) compute config: InvalidParameterException: The type for cluster update was not provided.'
  source: https://github.com/terraform-aws-modules/terraform-aws-eks/issues/3457

- pattern: Encryption is already enabled
  meaning: the cluster encrypts its secrets already, and its key can never be changed
  fix: set encryption_config to the key_arn that aws eks describe-cluster shows, or put encryption_config under ignore_changes
  example: 'InvalidParameterException: Encryption is already enabled on the cluster'
  source: https://github.com/hashicorp/terraform-provider-aws/issues/20554

- pattern: 'Error in role params|trusted entity is not correct'
  meaning: EKS could not assume the cluster's IAM role
  causes:
    - "its trust policy does not allow eks.amazonaws.com sts:AssumeRole: aws iam get-role shows it"
    - "it was created seconds earlier, and IAM had not caught up: a second apply works"
    - "it is deleted, or role_arn is misspelt: aws iam get-role fails"
  fix: trust eks.amazonaws.com, attach AmazonEKSClusterPolicy, and make the cluster depend on that attachment
  example: 'creating EKS Cluster (prod): InvalidParameterException: Error in role params'
  source: https://github.com/terraform-aws-modules/terraform-aws-eks/issues/225

- pattern: 'Cross-account pass role is not allowed'
  meaning: EKS was handed a role that is not in the caller's account
  causes:
    - "the role's ARN has another account, or the provider is signed in to the wrong one: aws sts get-caller-identity"
    - "the argument is an empty string or a bare name, as when service_account_role_arn is taken off an add-on"
  fix: give the full ARN of a role in the cluster's account. To take the role off an add-on, replace the add-on
  example: 'updating EKS Add-On (prod:aws-ebs-csi-driver): AccessDeniedException: Cross-account pass role is not allowed.'
  source: https://github.com/hashicorp/terraform-provider-aws/issues/30645

- pattern: 'No cluster found for name|reading EKS Cluster \([^)]*\): couldn.t find resource'
  meaning: there is no cluster of that name in the provider's account and region
  causes:
    - "the same run creates it, and its name is known before it exists, so nothing waits: aws eks list-clusters lacks it"
    - "another state creates it and has not been applied, or it has been deleted"
    - "the provider is in another region or account: aws sts get-caller-identity"
  fix: >-
    take the name, endpoint and CA from the cluster or its module's outputs in place of a data source, or add
    depends_on. Otherwise correct the region or the name
  example: "reading EKS Cluster (prod): couldn't find resource"
  source: https://github.com/terraform-aws-modules/terraform-aws-eks/issues/2045

- pattern: '(?i)deletion ?protection'
  operation: delete
  rule: cluster-deleted
  meaning: ${object} is protected from deletion
  fix: if it is meant to go, set deletion_protection = false in an apply of its own first
  recovery: it is intact, but what depended on it may be gone. Plan again, and read that plan with care
  example: 'deleting EKS Cluster (prod): InvalidRequestException: deletion protection is enabled'

- pattern: '\b(IpNotAvailable|InsufficientFreeAddresses(InSubnet)?)( -|:)|(?i:not have (enough|sufficient) (free|available) (IP )?addresses|free IPs)'
  meaning: a subnet has too few free addresses for the new nodes, or for the control plane's interfaces
  fix: free addresses, or add larger subnets in the same zones. aws ec2 describe-subnets gives AvailableIpAddressCount, and an upgrade needs five
  recovery: an update is rolled back. A new group is left in CREATE_FAILED, and the next apply replaces it
  example: 'AsgInstanceLaunchFailures: InsufficientFreeAddressesInSubnet - There are not enough free addresses in subnet'
  source: https://docs.aws.amazon.com/eks/latest/userguide/troubleshooting.html

- pattern: '\bKms(GrantRevoked|KeyNotFound|KeyMarkedForDeletion|KeyDisabled)\b'
  rule: kms-key-lost
  meaning: EKS can no longer use the key that encrypts the cluster's secrets
  fix: run aws kms cancel-key-deletion and aws kms enable-key. The cluster cannot be given another key
  recovery: the cluster recovers once the key is enabled. After a deleted key or a revoked grant, it has to be rebuilt
  example: 'KmsKeyDisabled: the key of the cluster is disabled'
  source: https://docs.aws.amazon.com/eks/latest/userguide/troubleshooting.html

- pattern: 'waiting for EKS (Cluster|Node Group|Fargate Profile|Identity Provider Config).*(timeout while waiting|context deadline exceeded)'
  breadth: symptom
  meaning: Terraform stopped waiting for ${object}, while EKS was still at work
  causes:
    - "the operation is only slow, as the roll of a large node group is: aws eks list-updates and describe-update show it in progress"
    - "nodes do not join, or pods do not drain: aws eks describe-nodegroup lists the health issues"
  fix: raise the resource's timeouts. For a roll, also raise max_unavailable in update_config
  recovery: EKS goes on by itself. Wait until it has ended, and plan again. If a create ends well, run terraform untaint first
  example: "waiting for EKS Node Group (prod:apps) version update (0a1b): timeout while waiting for state to become 'Successful' (last state: 'InProgress', timeout: 1h0m0s)"
