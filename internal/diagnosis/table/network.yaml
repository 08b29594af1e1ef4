# VPCs, subnets, routes and security groups.

- pattern: 'DependencyViolation'
  breadth: symptom
  meaning: AWS would not delete a security group, subnet or gateway that something still uses
  causes:
    - "a load balancer that a Service or an Ingress made has outlived its controller: aws elbv2 describe-load-balancers"
    - "Karpenter's instances, or interfaces that the CNI left, remain: aws ec2 describe-network-interfaces"
    - "another group's rule names this one: aws ec2 describe-security-groups with the filter ip-permission.group-id"
  fix: destroy workloads and node pools first, while their controllers still run
  recovery: delete what is left by hand, then destroy again
  example: 'DependencyViolation: resource sg-0a1b has a dependent object'

- pattern: 'InvalidPermission\.Duplicate'
  meaning: a security group rule was created while an equal one exists
  causes:
    - "the rule moved to another address, or was split up, and the create came before the delete: the plan destroyed an equal rule"
    - "it is declared twice, as when a module now brings it too, or it was added by hand: the plan only created it"
  fix: add a moved block, or keep one of the two and import it
  recovery: if the same apply destroyed the old rule, that traffic is blocked now. Apply again at once to restore it
  example: 'InvalidPermission.Duplicate: the specified rule already exists'

- pattern: 'RouteAlreadyExists'
  rule: name-taken
  meaning: the route table has a route to that destination already
  causes:
    - "it was an inline route block, and leaving the block out does not delete the route"
    - "another aws_route or a module makes it, or it changed its address with no moved block"
  fix: import it as TABLE-ID_DESTINATION, add a moved block, or keep only one of the two
  recovery: the route that exists is untouched. If the same apply destroyed it, the subnet has no way out now, so apply again at once
  example: 'api error RouteAlreadyExists: Route in Route Table (rtb-0a1b) with destination (0.0.0.0/0) already exists'

- pattern: 'Resource\.AlreadyAssociated'
  rule: name-taken
  meaning: the subnet has a route table already, or the address or gateway is attached elsewhere
  fix: keep one association. Import the one that exists, or add a moved block
  example: 'Resource.AlreadyAssociated: the specified association for route table rtb-0a1b conflicts with an existing association'

- pattern: 'InvalidSubnet\.(Conflict|Range)'
  meaning: the subnet's CIDR overlaps another subnet's, or lies outside the VPC's ranges
  fix: choose a free range of the VPC. For a secondary range, take vpc_id from its association, so that the subnet waits for it
  example: "InvalidSubnet.Conflict: The CIDR '10.0.1.0/24' conflicts with another subnet"

- pattern: 'conflicting DNS domain|private-dns-enabled cannot be set'
  meaning: the VPC has an endpoint with private DNS for that service already
  fix: keep one, and import it if it is in no state. GuardDuty makes its own
  example: 'InvalidParameter: private-dns-enabled cannot be set because there is already a conflicting DNS domain for sts.us-east-1.amazonaws.com'

- pattern: 'RulesPerSecurityGroupLimitExceeded'
  meaning: the security group has as many rules as the account's quota allows, which begins at 60 in each direction
  fix: merge ranges, move rules to another group, or ask for an increase in Service Quotas. Each load balancer adds rules to the nodes' group
  example: 'RulesPerSecurityGroupLimitExceeded: The maximum number of rules per security group has been reached.'

- pattern: 'belong to different networks'
  meaning: a security group and a subnet, or two security groups, are in different VPCs
  fix: take vpc_id and subnet_ids from the same VPC
  example: 'InvalidParameter: Security group sg-0a1b and subnet subnet-0a1b belong to different networks.'

- pattern: '\b(Invalid(Subnet|Vpc|RouteTable|Group|SecurityGroup)(ID|Id)?\.NotFound|(Ec2)?(Subnet|SecurityGroup|VpcId)NotFound)\b|(subnet ID|security group( ID)?) \S+ does not exist'
  meaning: a subnet, security group or VPC that it names does not exist in this account and region
  causes:
    - "the ID is a literal, a mock or an old output of something that has been replaced"
    - "the cluster was created with it, and still names it after its deletion: aws eks describe-cluster"
  fix: take the ID by reference. For a cluster, update vpc_config to subnets and groups that exist before anything else
  example: "InvalidParameterException: The subnet ID 'subnet-0a1b' does not exist"

- pattern: 'has some mapped public address|(deleting|detaching) ENIs? |(waiting for|deleting) (EC2 )?(Subnet|Security Group|Internet Gateway) .*timeout while waiting'
  breadth: symptom
  meaning: a subnet, security group or gateway could not be deleted, as network interfaces still use it
  fix: delete the Services, Ingresses and node pools first, while their controllers run. aws ec2 describe-network-interfaces shows what is left
  recovery: delete the leftover load balancers and interfaces by hand, then destroy again
  example: 'Network vpc-0a1b has some mapped public address(es). Please unmap those public address(es) before detaching the gateway.'
