# Node groups, Auto Scaling groups and Fargate profiles.

- pattern: 'Ec2LaunchTemplateVersionMismatch|AutoScalingGroupInvalidConfiguration'
  meaning: someone changed the Auto Scaling group behind a managed node group, and EKS will not update it in that state
  fix: set the Auto Scaling group's launch template version and subnets back to those that aws eks describe-nodegroup expects, or replace the node group
  recovery: the group is DEGRADED, and its nodes still run
  example: 'InvalidRequestException: Nodegroup health has issues other than [ AsgInstanceLaunchFailures ]: Ec2LaunchTemplateVersionMismatch'
  source: https://docs.aws.amazon.com/eks/latest/userguide/troubleshooting.html

# Its text lists the codes that are not the cause.
- pattern: 'Nodegroup health has issues'
  meaning: EKS will not update a node group that has health issues
  fix: read them with aws eks describe-nodegroup --query nodegroup.health, and mend them. If that cannot be done, replace the group
  recovery: the group is unchanged
  example: 'InvalidRequestException: Nodegroup health has issues other than [ AsgInstanceLaunchFailures, InstanceLimitExceeded, InsufficientFreeAddresses, ClusterUnreachable ]'

# Instances that never launch never join either, so this comes first.
- pattern: AsgInstanceLaunchFailures
  breadth: symptom
  meaning: EC2 would not launch the instances of a node group
  causes:
    - "a quota, the zone's capacity or the subnet's addresses have run out: aws autoscaling describe-scaling-activities says which"
    - "Auto Scaling may not use the key of the volumes: those activities end in Client.InternalError or InvalidKMSKey"
  fix: raise the quota, allow more instance types or subnets, or give the Auto Scaling service-linked role the key
  recovery: a new group is left in CREATE_FAILED, and the next apply replaces it
  example: 'AsgInstanceLaunchFailures: Could not launch On-Demand Instances'

- pattern: 'Instances failed to join the kubernetes cluster|new nodes are not joining node group'
  breadth: symptom
  meaning: new nodes did not join the cluster, which has several possible causes
  causes:
    - "their role has no working grant, or a stale one: eksgate audit shows that"
    - "their role lacks the worker node, CNI or ECR policy: aws iam list-attached-role-policies"
    - "they cannot reach the endpoint: private access is off and their NAT address is not in public_access_cidrs, or no security group admits them on 443"
    - "they cannot reach ECR and S3: their subnet's route table has no NAT gateway, and the VPC no endpoints"
    - "a custom image never runs the bootstrap: aws ec2 get-console-output shows no kubelet"
  fix: mend whichever check fails
  recovery: a new group is left in CREATE_FAILED, and the next apply replaces it. A failed update leaves the old nodes running
  example: 'NodeCreationFailure: Instances failed to join the kubernetes cluster'

- pattern: 'Unhealthy nodes in the kubernetes cluster|cni plugin not initialized'
  breadth: symptom
  rule: nodes-lack-cni
  meaning: the nodes joined the cluster but never became ready, most often for want of a CNI
  causes:
    - "the vpc-cni add-on or the CNI's release waits for these nodes: kubectl -n kube-system get daemonset shows none"
    - "the CNI's pods crash, for want of AmazonEKS_CNI_Policy or with a wrong version: kubectl -n kube-system logs daemonset/aws-node"
  fix: install the CNI before the nodes. In terraform-aws-modules/eks, set before_compute = true on vpc-cni
  recovery: the group is left in CREATE_FAILED, and the next apply replaces it
  example: 'NodeCreationFailure: Unhealthy nodes in the kubernetes cluster'

- pattern: 'PodEvictionFailure'
  meaning: the update of a node group gave up, as a node could not be drained within 15 minutes
  causes:
    - "a disruption budget allows no eviction: kubectl get pdb -A shows 0 under ALLOWED DISRUPTIONS"
    - "a Deployment tolerates every taint, so its pods return to the node: kubectl get pods -A -o wide shows young pods on it"
  fix: loosen the budget or add replicas, or set force_update_version = true to evict regardless
  recovery: EKS rolls the group back to its old version. Apply again
  example: 'PodEvictionFailure: Reached max retries while trying to evict pods from nodes in node group apps'

- pattern: 'Minimum capacity \d+ can.t be greater than desired size|[Dd]esired capacity \d+ can.t be greater than max size'
  rule: node-group-invalid
  meaning: the sizes that were sent for a node group contradict each other
  causes:
    - "desired_size is under ignore_changes, as in terraform-aws-modules/eks, so the group's present size was sent: the plan showed no change to it"
    - "the numbers in the configuration contradict each other: read scaling_config"
  fix: move the desired size first with aws eks update-nodegroup-config, then plan again
  recovery: the sizes are unchanged. A change of version or template in the same apply has been made
  example: 'Minimum capacity 8 can''t be greater than desired size 4'

- pattern: '(NodeGroup|[Nn]odegroup|[Ff]argate ?[Pp]rofile) already exists with( the)? name|A Fargate Profile already exists with this name'
  rule: replacement-collides
  meaning: Terraform tried to create a node group or Fargate profile whose name is taken
  causes:
    - "it is replaced create-first under a fixed name: the plan showed +/-"
    - "it changed its address with no moved block: the plan destroyed one of the same name"
    - "it exists outside this state, perhaps from a run that was cancelled: the plan only created it"
  fix: use a name prefix or a new name, add a moved block, or import it
  recovery: the old one still runs, unless the same apply destroyed it. Then apply again
  example: 'ResourceInUseException: NodeGroup already exists with name apps and cluster name shop'

- pattern: 'AMI Type \S+ is only supported for kubernetes versions|reading SSM Parameter \(/aws/service/eks/optimized-ami/1\.(3[3-9]|[4-9]\d)/amazon-linux-2[/-]'
  rule: node-group-invalid
  meaning: there is no image of that type for this version of Kubernetes. Amazon Linux 2 ends at 1.32
  fix: keep the group at its version, add a group with AL2023 or Bottlerocket beside it, and then remove the old one
  recovery: the group is unchanged, though the control plane may have moved already
  example: 'AMI Type AL2_x86_64 is only supported for kubernetes versions 1.32 or earlier'

- pattern: '[Rr]elease ?[Vv]ersion \S+ is not valid for kubernetes version'
  rule: node-group-invalid
  meaning: a node group's release_version belongs to another minor version of Kubernetes
  fix: choose a release of the group's version, or leave release_version out
  recovery: the group is unchanged, though the control plane may have moved already
  example: 'InvalidParameterException: Requested release version 1.30.4-20240917 is not valid for kubernetes version 1.31.'

- pattern: 'Disk size must be specified within the launch template|Remote access configuration cannot be specified with a launch template|[Cc]annot specify instance types in launch template|Launch template .*should not specify (an instance profile|a subnet)|You cannot specify (an AMI Type other than CUSTOM|the fields? \w+.* when using (a )?custom AMI)|Security groups cannot be specified for both'
  rule: node-group-invalid
  meaning: a setting of a node group conflicts with its launch template
  fix: keep the setting that the error names in one of the two places only
  example: 'Disk size must be specified within the launch template.'

- pattern: 'Ec2SubnetInvalidConfiguration'
  meaning: a node group is in a public subnet that gives its instances no public address
  fix: set map_public_ip_on_launch on the subnet, or move the group to private subnets
  recovery: the group is left in CREATE_FAILED, and the next apply replaces it
  example: 'Ec2SubnetInvalidConfiguration: One or more Amazon EC2 Subnets does not automatically assign public IP addresses'

- pattern: 'InvalidKMSKey|Client\.InternalError|KMS key provided is in an incorrect state'
  meaning: the nodes ended at launch, as Auto Scaling could not use the KMS key of their volumes
  causes:
    - "the key policy does not admit the service-linked role AWSServiceRoleForAutoScaling: aws kms get-key-policy"
    - "the key is disabled or pending deletion, and may be the account's default for EBS: aws ec2 get-ebs-default-kms-key-id"
  fix: in the key policy, allow AWSServiceRoleForAutoScaling to use the key and to call kms:CreateGrant
  recovery: &failed a new group is left in CREATE_FAILED, and the next apply replaces it. A failed update leaves the old nodes running
  example: 'AsgInstanceLaunchFailures: Termination Reason: Client.InvalidKMSKey.InvalidState i-0a1b: NodeCreationFailure: Instances failed to join the kubernetes cluster'
  source: https://github.com/hashicorp/terraform-provider-aws/issues/39904

- pattern: 'VcpuLimitExceeded|InstanceLimitExceeded|MaxSpotInstanceCountExceeded|quota for maximum Fleet Requests|more vCPU capacity than'
  meaning: the account's EC2 quota does not allow the instances
  fix: >-
    ask for an increase of the On-Demand or Spot vCPU quota of that instance family in Service Quotas, or use fewer or
    smaller instances. A quota of Fleet Requests, which new accounts meet, takes a case with AWS Support
  recovery: *failed
  example: "AsgInstanceLaunchFailures: You've reached your quota for maximum Fleet Requests for this account. NodeCreationFailure: Instances failed to join the kubernetes cluster"
  source: https://github.com/terraform-aws-modules/terraform-aws-eks/issues/2149

- pattern: 'InsufficientInstanceCapacity|UnfulfillableCapacity|do not have sufficient \S+ capacity|no Spot capacity available'
  meaning: EC2 has no capacity for the instance type in those availability zones at present
  fix: allow more instance types and more zones, use On-Demand in place of Spot, or try again later
  recovery: *failed
  example: 'AsgInstanceLaunchFailures: Could not launch Spot Instances. UnfulfillableCapacity - Unable to fulfill capacity'

- pattern: 'not eligible for Free Tier'
  meaning: the account is on the free plan, which allows only a few small instance types
  fix: choose instance_types from aws ec2 describe-instance-types --filters Name=free-tier-eligible,Values=true, or move to a paid plan
  recovery: *failed
  example: 'AsgInstanceLaunchFailures: InvalidParameterCombination - The specified instance type is not eligible for Free Tier.'

- pattern: 'Ec2InstanceTypeDoesNotExist|instance types? .{0,80}(not supported in your requested Availability Zone|do(es)? not exist)|requested configuration is currently not supported'
  meaning: EC2 does not offer the instance type in that region or availability zone
  fix: choose instance types and subnets that aws ec2 describe-instance-type-offerings --location-type availability-zone lists together
  recovery: *failed
  example: 'Unsupported - Your requested instance type (m7i.large) is not supported in your requested Availability Zone (us-east-1e).'

- pattern: 'PendingVerification|account is currently blocked|\bOptInRequired\b|AutoScalingGroupOptInRequired'
  meaning: AWS does not let this account launch the instances yet
  causes:
    - "the account, or its use of the region, is still being verified: AWS has written to its root user"
    - "the image is from the Marketplace, and its terms are not accepted: the error has the link"
  fix: accept the terms, or ask AWS Support to verify the account
  recovery: *failed
  example: 'AsgInstanceLaunchFailures: PendingVerification - Your request for accessing resources in this region is being validated'

- pattern: 'not authorized to (use launch template|launch instances with this launch template)'
  meaning: the caller lacks a permission that a launch from the template needs
  causes:
    - "it lacks ec2:RunInstances, ec2:CreateTags or iam:PassRole on the node role: aws ec2 run-instances --dry-run with the template says which"
    - "a service control policy refuses the launch, as for want of a tag, IMDSv2 or an encrypted volume"
  fix: allow those actions in the caller's IAM policy, or make the template meet the organisation's conditions
  example: 'AccessDenied: You are not authorized to use launch template: nodes'
  source: https://github.com/eksctl-io/eksctl/issues/834

- pattern: 'Volume of size \S+ is smaller than snapshot'
  meaning: the root volume is smaller than the image's snapshot
  fix: raise volume_size, or disk_size, to the size that the error expects
  example: "You must use a valid fully-formed launch template. Volume of size 60GB is smaller than snapshot 'snap-0a1b', expect size>= 100GB"
  source: https://github.com/aws-samples/amazon-autoscaling-mac1metal-ec2-with-terraform/issues/6

- pattern: 'Invalid IAM Instance Profile|IamInstanceProfileNotFound|IamNodeRoleNotFound'
  meaning: the nodes' instance profile or role was not found
  causes:
    - "it was created seconds earlier, and IAM had not caught up: a second apply works"
    - "it is deleted, or the template names a role in place of a profile: aws iam get-instance-profile fails"
  fix: refer to the aws_iam_instance_profile itself, so that it is made first, or restore it under its name
  example: 'Value (nodes) for parameter iamInstanceProfile.name is invalid. Invalid IAM Instance Profile name.'
  source: https://github.com/terraform-aws-modules/terraform-aws-eks/issues/2639

- pattern: 'KeyPair \S+ not found|InvalidKeyPair\.NotFound|key pair \S+ does not exist'
  meaning: the region has no EC2 key pair of that name
  fix: give ec2_ssh_key or key_name the key pair's name, without .pem, as aws ec2 describe-key-pairs lists it, or create an aws_key_pair
  example: 'InvalidParameterException: KeyPair ops.pem not found'
  source: https://github.com/terraform-aws-modules/terraform-aws-eks/issues/2208

- pattern: 'AmiIdNotFound|InvalidAMIID\.\w+|Not authorized for images?|image id .{0,40} does not exist'
  meaning: the image is gone, belongs to another region, or is not shared with this account
  fix: take the AMI's ID from the SSM parameter or data source of this region, or update the group to a current release
  recovery: *failed
  example: 'AsgInstanceLaunchFailures: Not authorized for images: [ami-0a1b]'
  source: &guide https://docs.aws.amazon.com/eks/latest/userguide/troubleshooting.html

- pattern: 'Ec2LaunchTemplateNotFound|AutoScalingGroupNotFound|InvalidLaunchTemplate(Id|Name)\.\w*NotFound|[Ll]aunch template .{0,80}(does not exist|could not be found)'
  meaning: the group's launch template, that version of it, or its Auto Scaling group is not there
  fix: take the template's id and latest_version by reference. A managed group cannot move to another template, so replace the group
  example: 'Ec2LaunchTemplateNotFound: the launch template was not found'
  source: *guide

- pattern: 'Ec2SubnetMissingIpv6Assignment'
  meaning: a subnet of an IPv6 cluster gives its instances no IPv6 address
  fix: set assign_ipv6_address_on_creation on the subnet
  recovery: *failed
  example: 'Ec2SubnetMissingIpv6Assignment: subnet-0a1b'

- pattern: 'EKS Node Group .*\bAccessDenied: .*(aws-auth|node-manager|authenticate or authorize)|aws-auth ConfigMap in your cluster is invalid'
  meaning: EKS cannot manage the node group inside the cluster
  causes:
    - "aws-auth does not parse, or lacks the node role: kubectl -n kube-system get configmap aws-auth"
    - "the ClusterRole or ClusterRoleBinding eks:node-manager is gone: kubectl get clusterrolebinding eks:node-manager"
  fix: mend aws-auth, or restore eks:node-manager
  recovery: apply again once aws eks describe-nodegroup shows no health issue
  example: 'waiting for EKS Node Group (prod:apps) delete: AccessDenied: The aws-auth ConfigMap in your cluster is invalid.'
  source: *guide

- pattern: 'Ec2SecurityGroupDeletionFailure'
  meaning: EKS could not delete the security group that it made for remote_access, as something still uses it
  fix: delete the leftover network interfaces or rules that name the group. aws ec2 describe-network-interfaces with the filter group-id finds them
  recovery: the node group is in DELETE_FAILED. Destroy again
  example: 'Ec2SecurityGroupDeletionFailure: DependencyViolation - resource has a dependent object'
  source: https://github.com/hashicorp/terraform-provider-aws/issues/20405

- pattern: 'User data is limited to|InvalidUserData\.Malformed|Invalid BASE64 encoding of user data'
  meaning: EC2 refused the user data
  fix: wrap a launch template's user_data in base64encode, and keep it under 16 KB before encoding
  example: 'InvalidUserData.Malformed: Invalid BASE64 encoding of user data.'

- pattern: 'Cannot (create|delete) Fargate Profile .*(currently has|is in status|in status) '
  rule: cluster-busy
  meaning: a cluster creates or deletes only one Fargate profile at a time
  fix: chain the profiles with depends_on, and do not apply two states with profiles of one cluster at once
  example: 'ResourceInUseException: Cannot create Fargate Profile apps because cluster prod currently has Fargate profile core in status CREATING'

- pattern: 'provided in Fargate Profile is not a private subnet'
  meaning: a Fargate profile was given a subnet with a route to an internet gateway
  fix: give subnet_ids private subnets only, and make the profile wait for their route table associations
  example: 'InvalidParameterException: Subnet subnet-0a1b provided in Fargate Profile is not a private subnet'

- pattern: 'valid fully-formed launch template|Ec2LaunchTemplateInvalidConfiguration'
  breadth: symptom
  meaning: EC2 would not launch an instance from the launch template
  fix: the rest of the error names the setting. aws ec2 run-instances --dry-run --launch-template tries a mended template
  example: 'ValidationError: You must use a valid fully-formed launch template. The parameter groupName cannot be used with the parameter subnet'

- pattern: 'EKS Node Group .*(CREATE_FAILED|DEGRADED|unexpected state .Failed.)'
  breadth: code
  meaning: ${object} failed, for a reason that EKS keeps with its health issues
  fix: read them with aws eks describe-nodegroup --query nodegroup.health. Most often the nodes have no route to the cluster, or their role lacks a policy
  recovery: *failed
  example: 'waiting for EKS Node Group (prod:apps) creation: unable to find additional information about CREATE_FAILED status'
  source: https://github.com/umotif-public/terraform-aws-eks-node-group/issues/7
