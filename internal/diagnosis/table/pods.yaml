# What pods and controllers log, and the identities that they use.

- pattern: 'Not authorized to perform sts:AssumeRoleWithWebIdentity'
  meaning: a role refused a web identity token, such as a pod's
  causes:
    - "the role's trust policy names another namespace, service account or cluster: aws iam get-role shows it"
    - "a key in its condition is not the issuer without https://, or a * stands under StringEquals"
    - "the role does not exist: compare the service account's annotation with aws iam get-role"
  fix: trust the cluster's OIDC provider, with ISSUER:sub equal to system:serviceaccount:NAMESPACE:NAME
  recovery: a mended trust policy works at once. After a changed annotation, restart the pods
  example: 'AccessDenied: Not authorized to perform sts:AssumeRoleWithWebIdentity'

- pattern: 'No OpenIDConnect provider found in your account'
  rule: irsa-provider-removed
  meaning: the role's account has no IAM OIDC provider for the token's issuer
  fix: register the issuer that aws eks describe-cluster gives, with the client ID sts.amazonaws.com
  recovery: pods get their roles as soon as it is there
  example: 'InvalidIdentityToken: No OpenIDConnect provider found in your account'

- pattern: '169\.254\.170\.23.*(connection refused|i/o timeout|deadline exceeded|no route to host)'
  meaning: a pod with a Pod Identity association could not reach the agent on its node
  causes:
    - "the eks-pod-identity-agent add-on is missing: aws eks list-addons"
    - "the agent does not run on that node, as on Fargate: kubectl -n kube-system get pods -o wide"
    - "a proxy takes the request: NO_PROXY lacks 169.254.170.23"
  fix: install the agent, or use IRSA for that pod
  recovery: the pod gets its credentials once the agent runs
  example: 'Get "http://169.254.170.23/v1/credentials": dial tcp 169.254.170.23:80: connect: connection refused'

- pattern: 'Trust policy of the role provided is invalid'
  meaning: the role of a Pod Identity association does not trust EKS
  fix: trust pods.eks.amazonaws.com for both sts:AssumeRole and sts:TagSession
  example: 'InvalidParameterException: Trust policy of the role provided is invalid.'

- pattern: 'Association already exists'
  rule: replacement-collides
  meaning: the service account has a Pod Identity association already, perhaps one that an add-on owns
  fix: keep one association. Import it as CLUSTER,ASSOCIATION_ID, or add a moved block
  recovery: the existing association is untouched
  example: 'ResourceInUseException: Association already exists: a-0a1b'

- pattern: certificate doesn't match configured thumbprint
  meaning: the IAM OIDC provider has a wrong or empty thumbprint, so pods cannot assume their roles
  fix: take thumbprint_list from the issuer's certificate, or leave it to IAM
  recovery: update the provider, then restart the pods
  example: 'OpenIDConnect provider''s HTTPS certificate doesn''t match configured thumbprint'

- pattern: no EC2 IMDS role found
  meaning: a program found no AWS credentials, and could not get the instance's
  causes:
    - "it runs in a pod, and the node's metadata hop limit is 1: aws ec2 describe-instances shows it"
    - "it is Terraform itself, on a runner that was given no credentials: aws sts get-caller-identity fails there too"
  fix: give the pod a role of its own or raise the hop limit to 2, or give the runner credentials
  recovery: restart the pod, or run again
  example: 'no EC2 IMDS role found'

- pattern: 'NoCredentialProviders|No valid credential sources found|Unable to locate credentials'
  breadth: symptom
  meaning: a program found no AWS credentials
  causes:
    - "it runs in a pod whose service account has no IRSA annotation or Pod Identity association, or got one after it started: kubectl describe pod shows no AWS_ variables"
    - "it is Terraform itself, on a runner that was given no credentials: aws sts get-caller-identity fails there too"
  fix: give the service account a role, with the Pod Identity agent if it uses that, or give the runner credentials. Pod Identity does not work on Fargate
  recovery: restart the pod, or run again
  example: 'ec2 api connectivity check failed, NoCredentialProviders: no valid providers in chain.'
  source: https://github.com/terraform-aws-modules/terraform-aws-eks/issues/3085

- pattern: '(?i)(failed to (get|introspect|fetch) (VPC ?ID|region)|could not get (number of|instance) metadata).*(metadata|imds)'
  rule: pod-metadata-blocked
  meaning: a controller asked the instance metadata for its VPC or region, and could not reach it
  fix: set region and vpcId in its values, or raise the nodes' http_put_response_hop_limit to 2
  recovery: the pod starts once it is given either
  example: 'unable to initialize AWS cloud: failed to get VPC ID: failed to fetch VPC ID from instance metadata: context deadline exceeded'

- pattern: 'Incorrect token audience'
  meaning: the IAM OIDC provider does not list the audience of the pod's token
  fix: add sts.amazonaws.com to its client_id_list
  recovery: pods get their roles as soon as it is there
  example: 'InvalidIdentityToken: Incorrect token audience'

- pattern: 'sts\.[\w.-]*amazonaws\.com.*(i/o timeout|no such host|connection refused)'
  meaning: STS could not be reached, so there are no credentials
  causes:
    - "a pod cannot resolve names, as when Karpenter starts before CoreDNS has a node: the error says lookup"
    - "the subnet has no NAT gateway, and the VPC no STS endpoint that admits it: the error says dial tcp and an address"
    - "the region is misspelt: the host in the error shows it"
  fix: give CoreDNS nodes or set dnsPolicy to Default, or add a route or an interface endpoint for STS
  recovery: a controller retries by itself
  example: 'WebIdentityErr: failed to retrieve credentials: Post "https://sts.us-east-1.amazonaws.com/": dial tcp: lookup sts.us-east-1.amazonaws.com: i/o timeout'
  source: &karpenter https://karpenter.sh/docs/troubleshooting/

- pattern: 'no (subnets|security groups) (matched selector|exist given constraints|found)|(Subnet|SecurityGroup)Selector did not match any'
  meaning: Karpenter's selector finds no subnet or no security group
  fix: tag them as the EC2NodeClass selects, most often karpenter.sh/discovery with the cluster's name
  recovery: Karpenter finds them within minutes
  example: 'no subnets matched selector map[karpenter.sh/discovery:prod]'
  source: https://github.com/eksctl-io/eksctl/issues/4806

- pattern: 'couldn.t auto-discover subnets|unable to (resolve|discover) at least one subnet|could not find any suitable subnets'
  meaning: no subnet is tagged for the load balancer
  fix: tag subnets in two zones with kubernetes.io/role/elb = 1, or kubernetes.io/role/internal-elb = 1 for an internal one
  recovery: the controller retries by itself
  example: "Failed build model due to couldn't auto-discover subnets: unable to resolve at least one subnet"

- pattern: 'Multiple tagged security groups found|expect(ed)? exactly one securityGroup tagged'
  rule: load-balancer-group-ambiguous
  meaning: a node does not have exactly one security group with the tag kubernetes.io/cluster/NAME
  fix: keep that tag on one of the node's groups, and do not attach the cluster's primary group beside a tagged one
  recovery: the controller retries by itself
  example: 'Multiple tagged security groups found for instance i-0a1b'
  source: https://github.com/aws-ia/terraform-aws-eks-blueprints/issues/1984

- pattern: 'ServiceLinkedRoleCreationNotPermitted'
  meaning: the account lacks the service-linked role for Spot, and the controller may not create it
  fix: run aws iam create-service-linked-role --aws-service-name spot.amazonaws.com, or declare an aws_iam_service_linked_role
  recovery: the controller retries by itself
  example: 'AuthFailure.ServiceLinkedRoleCreationNotPermitted: The provided credentials do not have permission to create the service-linked role for EC2 Spot Instances'
  source: *karpenter

- pattern: 'failed to assign an IP address to container'
  meaning: the VPC CNI had no address for a pod
  causes:
    - "the subnet is full: aws ec2 describe-subnets gives AvailableIpAddressCount"
    - "the node's maxPods is above what its interfaces hold, or the CNI's role lacks a permission: kubectl -n kube-system logs daemonset/aws-node"
  fix: add subnets, turn prefix delegation on, or lower maxPods
  recovery: the kubelet retries by itself
  example: 'Failed to create pod sandbox: plugin type="aws-cni" failed (add): add cmd: failed to assign an IP address to container'
  source: *karpenter

- pattern: 'AWS\.SimpleQueueService\.NonExistentQueue|QueueDoesNotExist'
  meaning: the SQS queue is not there, as when Karpenter's settings.interruptionQueue names a wrong one
  fix: give the queue's name, by reference to what creates it
  recovery: restart the controller
  example: 'AWS.SimpleQueueService.NonExistentQueue: The specified queue does not exist.'
