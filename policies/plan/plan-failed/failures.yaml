# Errors of failed runs, and what they mean. The first pattern that matches decides.
# A pattern sees "Error: SUMMARY DETAIL [ADDRESS]" with its white space folded. An error that has no address has what
# was left unfinished in the brackets, such as "destroying helm_release.x".
# Where an error has several causes, each is listed with the check that tells it from the others.

- pattern: 'http://localhost(:80)?/|dial tcp (127\.0\.0\.1|\[::1\]):80: '
  rule: provider-config-unknown
  meaning: the Kubernetes provider had no configuration, so it dialled localhost
  causes: &unconfigured
    - "the cluster is being replaced: look for \"must be replaced\" on aws_eks_cluster above the error"
    - "a data source that feeds the provider is postponed: look for \"will be read during apply\" on aws_eks_cluster"
    - "the provider block was removed, or a module was not given its alias: terraform providers shows which one it uses"
  fix: &configure >-
    give eksgate the partial plan too (terraform show -json tfplan), and it names the cause. Undo a replacement,
    feed the provider from outputs rather than a data source, or restore its block
  recovery: &untouched the failing step changed nothing. Mend the cause and run again

- pattern: 'is forbidden: User "arn:aws[\w-]*:(sts|iam)::[^"]*" cannot \w+ resource "[\w/]+" in API group "[\w.-]+\.(com|org|sh|dev|aws|(x-k8s|istio|cert-manager|external-secrets|fluxcd|argoproj|crossplane|cilium|kyverno|traefik)\.io)"|is forbidden: User "arn:.* in API group "(cert-manager|external-secrets|argoproj|cilium|kyverno|traefik)\.io"'
  rule: plan-failed
  meaning: the cluster admitted the caller, which has no right to this custom resource
  causes:
    - "it has AmazonEKSAdminPolicy or AmazonEKSEditPolicy, which cover no custom resources: aws eks list-associated-access-policies shows that"
    - "its groups are bound to no role that covers this kind: kubectl auth whoami shows the groups"
  fix: give its entry a group with a binding of its own, or AmazonEKSClusterAdminPolicy scoped to the namespace
  recovery: the refused object is unchanged. Run again once the right is there

- pattern: 'Error from server \(Forbidden\)'
  rule: plan-failed
  meaning: the cluster admitted kubectl's identity, which has no right to do this
  causes:
    - "its entry has no policy, too weak a one, or one for other namespaces: aws eks list-associated-access-policies shows them"
    - "no binding gives its groups a role that allows it: kubectl auth whoami shows the groups"
  fix: give that identity an access policy, or bind one of its groups, in the namespace that the error names
  recovery: nothing was changed

- pattern: 'is forbidden: User "system:serviceaccount:'
  rule: provider-config-unknown
  meaning: the Kubernetes provider had no configuration, so it used the service account of the runner's own pod, on the runner's own cluster
  causes: *unconfigured
  fix: *configure
  recovery: nothing was changed. Do not give that service account the right, or Terraform will write to the runner's cluster

- pattern: no configuration has been provided
  rule: provider-config-unknown
  meaning: the Helm or Kubernetes provider had no configuration, so it had no cluster to reach
  causes: *unconfigured
  fix: *configure
  recovery: *untouched

- pattern: Failed to construct REST client|cannot create REST client
  rule: provider-config-unknown
  meaning: kubernetes_manifest needs the cluster's API while planning, and the provider's host is not known yet
  causes:
    - "the cluster is created or replaced in the same run: look for aws_eks_cluster above the error"
    - "a data source that feeds the provider is postponed: look for \"will be read during apply\""
  fix: create the cluster in an earlier run, or from a state of its own
  recovery: *untouched

- pattern: Provider configuration not present
  rule: provider-config-unknown
  meaning: the state holds objects whose provider block is gone, as when a module with a provider of its own is removed
  fix: put the provider block back, destroy or forget its objects, and only then remove it
  recovery: *untouched

- pattern: cannot re-?use a name that is still in use
  rule: provider-config-unknown
  meaning: Helm was told to install a release that exists
  causes:
    - "the provider's host was unknown while planning, so Helm 3 took the release for deleted: the plan said \"has been deleted\""
    - "the release was installed outside this state, or by a run that failed: helm list --all shows it"
  fix: feed the provider from the cluster's or its module's outputs rather than from a postponed data source
  recovery: the release is untouched, but has left the state. Import it as NAMESPACE/NAME

- pattern: Cluster already exists with name
  rule: cluster-replaced
  meaning: Terraform tried to create a cluster whose name is taken
  causes:
    - "the cluster is being replaced create-first: the plan said \"forces replacement\" beside the attribute"
    - "the cluster is not in this state: the plan said \"will be created\""
  fix: undo the change that forces the replacement, or import the cluster. Do not delete it
  recovery: the cluster is intact, but earlier steps have run. Plan again with the cause undone, and read that plan with care

- pattern: 'EntityAlreadyExists: (Role|User) with name'
  rule: replacement-collides
  meaning: Terraform tried to create a role or user whose name is taken
  causes:
    - "it is replaced create-first under a fixed name: the plan showed +/-"
    - "it changed its address with no moved block: the plan destroyed one of the same name"
    - "it exists outside this state: the plan only created it"
  fix: use name_prefix, add a moved block, or import it
  recovery: check with aws iam get-role that it still exists. If it was deleted, recreate its access entries once it is back

- pattern: X-Amz-Date parameter is expired
  rule: provider-token-expires
  meaning: the token was made while planning, and had expired 15 minutes later
  fix: sign in with exec and aws eks get-token in place of token
  recovery: plan again, and apply at once

- pattern: identity is not mapped
  rule: stale-access-entry
  meaning: EKS found no working grant for the identity
  causes:
    - "its role was recreated after its entry: CreateDate in aws iam get-role is later than createdAt in aws eks describe-access-entry"
    - "it has no entry: aws eks list-access-entries lacks it"
  fix: take the entry's principal_arn from the role's arn attribute, or add the entry
  recovery: delete the entry and create it again, with its policies. eksgate audit finds every stale one

- pattern: 'validating the existence of the ConfigMap "aws-auth": Unauthorized'
  rule: runner-locked-out
  meaning: the cluster refused Terraform when it went to patch aws-auth
  causes: &unauthorized
    - "the token has expired: the provider uses token, and over 15 minutes passed since the plan"
    - "the provider signs in as someone else than the AWS provider: compare aws sts get-caller-identity with assume_role"
    - "the identity has no grant, or a stale one: eksgate audit shows who gets in"
  fix: &authenticate >-
    the cluster's authenticator log names the identity and the reason. Use exec for a token, --role-arn for another
    identity, or an access entry for a missing grant
  recovery: &regrant an access entry can be made through the AWS API, without access to the cluster. Then run again

- pattern: is attempting to grant RBAC permissions not currently held
  rule: runner-locked-out
  meaning: the caller may write roles or bindings, but not ones that give more than it holds through RBAC
  causes:
    - "it has AmazonEKSAdminPolicy, whose rules Kubernetes does not count as held: aws eks list-associated-access-policies shows that"
    - "its own role lacks a rule that it hands out: the error lists those rules"
  fix: bind one of its groups to a ClusterRole with the verb bind or escalate on that role, or give it AmazonEKSClusterAdminPolicy
  recovery: the refused object is unchanged. Have an admin give the right, and run again

- pattern: 'is forbidden: User "arn:aws[\w-]*:(sts|iam)::'
  rule: runner-locked-out
  meaning: the cluster admitted the caller, but no access policy or binding allows this
  causes:
    - "the policy association was made in the same apply, and was not in effect yet: a second apply works"
    - "the entry has no policy, or too weak a one: aws eks list-associated-access-policies shows them"
  fix: associate the policy, and make the in-cluster objects depend on that association
  recovery: *regrant

- pattern: 'is forbidden: User "system:anonymous"'
  rule: provider-config-unknown
  meaning: the provider reached the cluster and sent no credentials
  causes:
    - "it has neither token nor exec: read its block"
    - "its token was unknown while planning: look for \"will be read during apply\" on aws_eks_cluster_auth"
  fix: sign in with exec and aws eks get-token
  recovery: *untouched

- pattern: You must be logged in to the server
  rule: runner-locked-out
  meaning: the cluster refused kubectl's identity
  causes: *unauthorized
  fix: *authenticate
  recovery: *regrant

- pattern: 'Error: Unauthorized\b|: Unauthorized( |$)|the server has asked for the client to provide credentials'
  rule: plan-failed
  meaning: the cluster refused the credentials, which has three possible causes
  causes: *unauthorized
  fix: *authenticate
  recovery: *regrant

- pattern: access entry resource is already in use
  rule: access-entry-conflict
  meaning: the principal has an access entry on this cluster already
  causes:
    - "EKS made it, for the creator, a managed node group or a Fargate profile: terraform state list does not have it"
    - "it is declared twice, or changed its address with no moved block: the plan names the principal twice"
  fix: import the entry as CLUSTER:PRINCIPAL_ARN, or remove the duplicate
  recovery: the existing entry is untouched. If the same apply destroyed the old one, apply again to restore it and its policies

- pattern: authentication mode must be set to one of
  rule: access-entry-invalid
  meaning: an access entry was sent to a cluster in CONFIG_MAP mode
  fix: change the mode to API_AND_CONFIG_MAP first, in an apply of its own
  recovery: *untouched

- pattern: Unsupported authentication mode update
  rule: auth-mode-illegal
  meaning: the authentication mode skipped a step, or went back
  fix: move one step in each apply, from CONFIG_MAP to API_AND_CONFIG_MAP to API. There is no way back
  recovery: the mode is unchanged

- pattern: bootstrapClusterCreatorAdminPermissions must be true
  rule: auth-mode-illegal
  meaning: a new cluster in CONFIG_MAP mode has to make its creator an admin
  fix: use API_AND_CONFIG_MAP, or turn bootstrap_cluster_creator_admin_permissions on
  recovery: no cluster was created

- pattern: 'kubernetes group name \S+ is invalid'
  rule: access-entry-invalid
  meaning: "an access entry asked for a group that begins with system:"
  fix: drop the group. For system:masters, associate AmazonEKSClusterAdminPolicy with the scope cluster
  recovery: *untouched

- pattern: The specified principalArn is invalid
  rule: access-entry-invalid
  meaning: an access entry names a principal that IAM does not have
  causes:
    - "the ARN lacks its path, as it would in aws-auth: compare it with aws iam get-role"
    - "the role does not exist, or did not yet: aws iam get-role fails, or a second apply works"
  fix: give the full ARN, best by reference to the role
  recovery: *untouched

- pattern: The username must not begin with
  rule: access-entry-invalid
  meaning: an access entry was sent a reserved username, as happens when a node's entry is updated
  fix: leave kubernetes_groups and user_name unset on node entries, and avoid reserved prefixes on others
  recovery: *untouched

- pattern: principalArn value of a Service Linked Role
  rule: access-entry-invalid
  meaning: an access entry names a service-linked role
  fix: remove the entry. Keep the role in aws-auth if its service makes no entry of its own
  recovery: *untouched

- pattern: The principalArn parameter format is not valid
  rule: access-entry-invalid
  meaning: an access entry names something that is no IAM role or user, such as an STS session
  fix: name the role. aws_iam_session_context gives a session's role as issuer_arn
  recovery: *untouched

- pattern: The policyArn parameter format is not valid|can only be performed on Access Entries with a type of
  rule: access-entry-invalid
  meaning: a policy association names no EKS access policy, or an entry whose type takes none
  fix: use arn:aws:eks::aws:cluster-access-policy/NAME, on an entry of the type STANDARD
  recovery: *untouched

- pattern: The specified principalArn could not be found
  rule: access-entry-invalid
  meaning: a policy was associated with a principal that has no access entry
  fix: create the entry, and take the association's principal_arn from it
  recovery: *untouched

- pattern: configmaps "aws-auth" already exists
  rule: aws-auth-exists
  meaning: aws-auth was created by EKS, or by an earlier run, before Terraform got to it
  fix: import it as kube-system/aws-auth, and keep the rows that the next plan shows
  recovery: the ConfigMap is untouched. Do not delete it

- pattern: '(?i)configmap "aws-auth" does not exist'
  rule: aws-auth-missing
  meaning: aws-auth was patched before anything had created it
  fix: create it with kubernetes_config_map_v1, or make the patch depend on a managed node group or Fargate profile
  recovery: *untouched

- pattern: Field manager conflict
  rule: aws-auth-overwritten
  meaning: another writer owns the field that Terraform tried to set. In aws-auth, that is EKS or kubectl
  fix: copy the live content into the configuration first, and only then set force = true
  recovery: the object is untouched

- pattern: Pod execution role is not found in auth config
  rule: fargate-auth-migration
  meaning: the cluster has no working grant for the Fargate pod execution role
  causes:
    - "its row was dropped from aws-auth, or the mode changed: kubectl -n kube-system get configmap aws-auth lacks it"
    - "the role was recreated, and its entry is stale: eksgate audit shows that"
  fix: keep the role's row in aws-auth until its FARGATE_LINUX entry is seen to work
  recovery: restore the row, or delete the entry and recreate the profile. Then restart the pending pods

- pattern: 'Instances failed to join the kubernetes cluster|new nodes are not joining node group'
  rule: plan-failed
  meaning: new nodes did not join the cluster, which has several possible causes
  causes:
    - "their role has no working grant, or a stale one: eksgate audit shows that"
    - "their role lacks the worker node, CNI or ECR policy: aws iam list-attached-role-policies"
    - "they cannot reach the endpoint: private access is off and their NAT address is not in public_access_cidrs, or no security group admits them on 443"
    - "they cannot reach ECR and S3: their subnet's route table has no NAT gateway, and the VPC no endpoints"
    - "a custom image never runs the bootstrap: aws ec2 get-console-output shows no kubelet"
  fix: mend whichever check fails
  recovery: a new group is left in CREATE_FAILED, and the next apply replaces it. A failed update leaves the old nodes running

- pattern: 'Unhealthy nodes in the kubernetes cluster|cni plugin not initialized'
  rule: nodes-lack-cni
  meaning: the nodes joined the cluster but never became ready, most often for want of a CNI
  causes:
    - "the vpc-cni add-on or the CNI's release waits for these nodes: kubectl -n kube-system get daemonset shows none"
    - "the CNI's pods crash, for want of AmazonEKS_CNI_Policy or with a wrong version: kubectl -n kube-system logs daemonset/aws-node"
  fix: install the CNI before the nodes. In terraform-aws-modules/eks, set before_compute = true on vpc-cni
  recovery: the group is left in CREATE_FAILED, and the next apply replaces it

- pattern: 'PodEvictionFailure'
  rule: plan-failed
  meaning: the update of a node group gave up, as a node could not be drained within 15 minutes
  causes:
    - "a disruption budget allows no eviction: kubectl get pdb -A shows 0 under ALLOWED DISRUPTIONS"
    - "a Deployment tolerates every taint, so its pods return to the node: kubectl get pods -A -o wide shows young pods on it"
  fix: loosen the budget or add replicas, or set force_update_version = true to evict regardless
  recovery: EKS rolls the group back to its old version. Apply again

- pattern: 'Minimum capacity \d+ can.t be greater than desired size|[Dd]esired capacity \d+ can.t be greater than max size'
  rule: node-group-invalid
  meaning: the sizes that were sent for a node group contradict each other
  causes:
    - "desired_size is under ignore_changes, as in terraform-aws-modules/eks, so the group's present size was sent: the plan showed no change to it"
    - "the numbers in the configuration contradict each other: read scaling_config"
  fix: move the desired size first with aws eks update-nodegroup-config, then plan again
  recovery: the sizes are unchanged. A change of version or template in the same apply has been made

- pattern: '(NodeGroup|[Nn]odegroup|[Ff]argate ?[Pp]rofile) already exists with( the)? name|A Fargate Profile already exists with this name'
  rule: replacement-collides
  meaning: Terraform tried to create a node group or Fargate profile whose name is taken
  causes:
    - "it is replaced create-first under a fixed name: the plan showed +/-"
    - "it changed its address with no moved block: the plan destroyed one of the same name"
    - "it exists outside this state, perhaps from a run that was cancelled: the plan only created it"
  fix: use a name prefix or a new name, add a moved block, or import it
  recovery: the old one still runs, unless the same apply destroyed it. Then apply again

- pattern: 'Unsupported Kubernetes minor version update|[Uu]nsupported Kubernetes version'
  rule: version-step-illegal
  meaning: EKS refused the version of the control plane
  causes:
    - "it skips a minor version, or goes back, perhaps after EKS upgraded the cluster by itself: aws eks describe-cluster gives the present one"
    - "EKS does not offer that version, or no longer does: aws eks describe-cluster-versions lists them"
  fix: go up one minor version in each apply
  recovery: the version is unchanged

- pattern: 'must be updated to match cluster version|Nodegroup Kubernetes version .*(should be equal to|is not compatible with|cannot be greater than)'
  rule: version-step-illegal
  meaning: the versions of the control plane and a node group would be too far apart
  fix: bring the node groups up to the control plane's version first, and upgrade the control plane in the next apply
  recovery: the refused step changed nothing

- pattern: 'AMI Type \S+ is only supported for kubernetes versions|reading SSM Parameter \(/aws/service/eks/optimized-ami/1\.(3[3-9]|[4-9]\d)/amazon-linux-2[/-]'
  rule: node-group-invalid
  meaning: there is no image of that type for this version of Kubernetes. Amazon Linux 2 ends at 1.32
  fix: keep the group at its version, add a group with AL2023 or Bottlerocket beside it, and then remove the old one
  recovery: the group is unchanged, though the control plane may have moved already

- pattern: '[Rr]elease ?[Vv]ersion \S+ is not valid for kubernetes version'
  rule: node-group-invalid
  meaning: a node group's release_version belongs to another minor version of Kubernetes
  fix: choose a release of the group's version, or leave release_version out
  recovery: the group is unchanged, though the control plane may have moved already

- pattern: 'Disk size must be specified within the launch template|Remote access configuration cannot be specified with a launch template|[Cc]annot specify instance types in launch template|Launch template .*should not specify (an instance profile|a subnet)|You cannot specify (an AMI Type other than CUSTOM|the fields? \w+.* when using (a )?custom AMI)|Security groups cannot be specified for both'
  rule: node-group-invalid
  meaning: a setting of a node group conflicts with its launch template
  fix: keep the setting that the error names in one of the two places only
  recovery: *untouched

- pattern: 'Ec2SubnetInvalidConfiguration'
  rule: plan-failed
  meaning: a node group is in a public subnet that gives its instances no public address
  fix: set map_public_ip_on_launch on the subnet, or move the group to private subnets
  recovery: the group is left in CREATE_FAILED, and the next apply replaces it

- pattern: 'AsgInstanceLaunchFailures|InstanceLimitExceeded|InsufficientFreeAddresses'
  rule: plan-failed
  meaning: EC2 would not launch the instances of a node group
  causes:
    - "a quota, the zone's capacity or the subnet's addresses have run out: aws autoscaling describe-scaling-activities says which"
    - "Auto Scaling may not use the key of the volumes: those activities end in Client.InternalError or InvalidKMSKey"
  fix: raise the quota, allow more instance types or subnets, or give the Auto Scaling service-linked role the key
  recovery: a new group is left in CREATE_FAILED, and the next apply replaces it

- pattern: 'exact set of AZs|Subnets specified must be in at least two different AZs'
  rule: cluster-subnets-invalid
  meaning: a cluster needs subnets in two availability zones or more, and cannot change its set of zones
  fix: keep the control plane's subnets in their zones, and give other zones to the node groups
  recovery: the subnets are unchanged

- pattern: 'UnsupportedAvailabilityZoneException'
  rule: cluster-subnets-invalid
  meaning: EKS runs no control plane in one of the subnets' availability zones
  fix: use the zones that the error lists. Node groups may still use the other
  recovery: no cluster was created

- pattern: 'ConfigurationConflict: Conflicts found'
  rule: plan-failed
  meaning: the add-on met a copy of its software that EKS does not manage, or fields that someone has changed
  fix: set resolve_conflicts_on_create = "OVERWRITE". For an update, set resolve_conflicts_on_update to OVERWRITE or PRESERVE
  recovery: the running software is untouched, but a failed create is tainted. Run terraform untaint before the next apply, which would delete it

- pattern: 'Addon version specified is not supported|Addon \S+ specified is not supported in'
  rule: version-step-illegal
  meaning: EKS does not offer that add-on, or that version of it, for the cluster's version
  fix: choose a version from aws eks describe-addon-versions, and upgrade the cluster before its add-ons
  recovery: the add-on is unchanged

- pattern: 'Addon already exists'
  rule: replacement-collides
  meaning: Terraform tried to create an add-on that the cluster has
  fix: import it as CLUSTER:ADDON, or add a moved block if its address has changed
  recovery: the add-on is untouched, unless the same apply destroyed it. Then apply again

- pattern: 'ConfigurationValue provided in request is not supported'
  rule: plan-failed
  meaning: an add-on's configuration_values do not fit the schema of its version
  fix: compare them with aws eks describe-addon-configuration for that version
  recovery: the add-on is unchanged

- pattern: 'EKS Add-On .*(last state: ''DEGRADED''|InsufficientNumberOfReplicas)'
  rule: addon-lacks-nodes
  meaning: the add-on's pods never ran, so it stayed degraded
  causes:
    - "there were no nodes yet: kubectl get nodes shows none, and the node groups depend on the add-on"
    - "its pods fit no node or Fargate selector: kubectl -n kube-system describe pod shows why they are pending"
    - "its pods crash, often for want of an IAM role: kubectl -n kube-system logs shows that"
  fix: make the add-on depend on the node group or Fargate profile, so that the nodes come first
  recovery: the add-on is tainted, and the next apply recreates it

- pattern: 'failed calling webhook'
  rule: plan-failed
  meaning: the API server could not reach an admission webhook, and so refused the write
  causes:
    - "the webhook's pods are not running yet, or no longer: the error says \"no endpoints available\" or \"not found\""
    - "the control plane cannot reach the pods' port, such as 9443: the error is a timeout, and the nodes' security group lacks that rule"
    - "the webhook's certificate is out of date: the error names x509"
  fix: make the object depend on the controller's release, open the port from the control plane, or restart the controller
  recovery: the refused object is unchanged. If its controller is gone for good, delete the webhook configuration

- pattern: 'Not authorized to perform sts:AssumeRoleWithWebIdentity'
  rule: plan-failed
  meaning: a role refused a web identity token, such as a pod's
  causes:
    - "the role's trust policy names another namespace, service account or cluster: aws iam get-role shows it"
    - "a key in its condition is not the issuer without https://, or a * stands under StringEquals"
    - "the role does not exist: compare the service account's annotation with aws iam get-role"
  fix: trust the cluster's OIDC provider, with ISSUER:sub equal to system:serviceaccount:NAMESPACE:NAME
  recovery: a mended trust policy works at once. After a changed annotation, restart the pods

- pattern: 'No OpenIDConnect provider found in your account'
  rule: irsa-provider-removed
  meaning: the role's account has no IAM OIDC provider for the token's issuer
  fix: register the issuer that aws eks describe-cluster gives, with the client ID sts.amazonaws.com
  recovery: pods get their roles as soon as it is there

- pattern: '169\.254\.170\.23.*(connection refused|i/o timeout|deadline exceeded|no route to host)'
  rule: plan-failed
  meaning: a pod with a Pod Identity association could not reach the agent on its node
  causes:
    - "the eks-pod-identity-agent add-on is missing: aws eks list-addons"
    - "the agent does not run on that node, as on Fargate: kubectl -n kube-system get pods -o wide"
    - "a proxy takes the request: NO_PROXY lacks 169.254.170.23"
  fix: install the agent, or use IRSA for that pod
  recovery: the pod gets its credentials once the agent runs

- pattern: 'Trust policy of the role provided is invalid'
  rule: plan-failed
  meaning: the role of a Pod Identity association does not trust EKS
  fix: trust pods.eks.amazonaws.com for both sts:AssumeRole and sts:TagSession
  recovery: *untouched

- pattern: 'Association already exists'
  rule: replacement-collides
  meaning: the service account has a Pod Identity association already, perhaps one that an add-on owns
  fix: keep one association. Import it as CLUSTER,ASSOCIATION_ID, or add a moved block
  recovery: the existing association is untouched

- pattern: 'DependencyViolation'
  rule: plan-failed
  meaning: AWS would not delete a security group, subnet or gateway that something still uses
  causes:
    - "a load balancer that a Service or an Ingress made has outlived its controller: aws elbv2 describe-load-balancers"
    - "Karpenter's instances, or interfaces that the CNI left, remain: aws ec2 describe-network-interfaces"
    - "another group's rule names this one: aws ec2 describe-security-groups with the filter ip-permission.group-id"
  fix: destroy workloads and node pools first, while their controllers still run
  recovery: delete what is left by hand, then destroy again

- pattern: '[Cc]luster has (nodegroups|node groups).* attached'
  rule: plan-failed
  meaning: a cluster cannot be deleted while it has node groups or Fargate profiles
  fix: delete those that are in no state, or in another one, first. aws eks list-nodegroups shows them
  recovery: the cluster is intact. Destroy again once they are gone

- pattern: 'Error: context deadline exceeded +\[[^\]]*(destroying (\S+\.)?kubernetes_namespace)|[Nn]amespace.*last state: ''Terminating'''
  rule: plan-failed
  meaning: a namespace hung in Terminating, as something in it has a finalizer that no controller removes
  causes:
    - "the controller that owns the finalizer, or its nodes, were destroyed first: kubectl get namespace -o yaml lists what remains"
    - "an API service, such as that of metrics-server, is gone: kubectl get apiservice shows one that is not available"
  fix: destroy the workloads and add-ons in a step of their own, while the nodes and controllers still run
  recovery: remove the finalizers or the dead API service, then destroy again. Check for load balancers that were left behind

- pattern: 'Error: (context deadline exceeded|timed out waiting for the condition) +\[[^\]]*destroying (\S+\.)?helm_release'
  rule: plan-failed
  meaning: Helm gave up waiting for a release to be uninstalled
  causes:
    - "an object has a finalizer, and its controller or nodes are gone: kubectl get all shows it terminating"
    - "a hook of the chart cannot run: kubectl get jobs shows it"
  fix: destroy the releases in a step of their own, while the nodes still run. Sign in with exec, as a token expires meanwhile
  recovery: destroy again once the stuck object is gone

- pattern: 'Error: (context deadline exceeded|timed out waiting for the condition) +\[(\S+\.)?helm_release\.'
  rule: plan-failed
  meaning: Helm gave up waiting for a release's pods to become ready
  causes:
    - "they have nowhere to run: kubectl get pods shows them pending"
    - "they crash, often because they cannot assume their IAM role: kubectl logs shows that"
    - "their image cannot be pulled: kubectl describe pod shows ImagePullBackOff"
  fix: mend whichever check fails
  recovery: the release is left as failed. Apply again, or run helm uninstall first

- pattern: ':443: i/o timeout'
  rule: endpoint-unreachable
  meaning: the runner has no route to the endpoint
  causes:
    - "public access is off, or public_access_cidrs omits the runner: aws eks describe-cluster shows both"
    - "the runner is inside the VPC, and the cluster's security group does not admit it on port 443"
  fix: allow the runner's address, or give it a route and a security group rule
  recovery: the AWS API stays reachable, so aws eks update-cluster-config can open the endpoint again

- pattern: '(eks\.amazonaws\.com|\.api\.aws).*no such host'
  rule: provider-ambient-kubeconfig
  meaning: the provider points at a cluster that no longer exists, most often through a kubeconfig
  fix: set host and cluster_ca_certificate from the cluster
  recovery: *untouched

- pattern: '(eks\.amazonaws\.com|\.api\.aws).*(certificate signed by unknown authority|certificate is not trusted)'
  rule: plan-failed
  meaning: the provider does not trust the certificate of the cluster's endpoint
  causes:
    - "it has no cluster_ca_certificate, or another cluster's: compare with aws eks describe-cluster"
    - "a proxy signs the connection anew: openssl s_client shows another issuer than kubernetes"
  fix: pass the cluster's CA through base64decode, or the proxy's CA. Never set insecure
  recovery: *untouched

- pattern: 'exec plugin.*client\.authentication\.k8s\.io/v1alpha1'
  rule: provider-exec-auth
  meaning: exec asks for the credential API v1alpha1, which has been removed
  fix: set api_version = "client.authentication.k8s.io/v1beta1", with a current AWS CLI
  recovery: *untouched

- pattern: 'executable \S+ not found'
  rule: provider-exec-auth
  meaning: the program that exec runs, such as the AWS CLI, is not on the runner's PATH, as is usual on a hosted runner
  fix: install it on the runner, or use a token from the ephemeral aws_eks_cluster_auth
  recovery: *untouched

- pattern: 'executable \S+ failed with exit code'
  rule: provider-exec-auth
  meaning: the program that exec runs could not get a token
  causes:
    - "--role-arn names the role that is in use already, which may not assume itself: exit code 254"
    - "it has no credentials or no such profile: run the same aws eks get-token by hand"
  fix: drop --role-arn if that role is the caller already, or else mend the credentials
  recovery: *untouched

- pattern: The new key policy will not allow you to update the key policy
  rule: kms-key-lost
  meaning: KMS refused a key policy that would leave the caller unable to manage the key
  fix: keep a statement for the account's root, or list the caller among the key's administrators
  recovery: the key keeps its old policy

- pattern: 'because no resource-based policy allows the kms:'
  rule: kms-key-lost
  meaning: the key's policy does not name the caller, as when it names only whoever created the key
  fix: give the key a statement for the account's root, and name its administrators
  recovery: run as the identity that the policy names. If that is gone, only AWS Support can restore access to the key

- pattern: 'finding IAM OIDC Provider by url.*not found'
  rule: irsa-provider-removed
  meaning: IAM has no OIDC provider for the cluster's issuer, which was removed or registered under another host
  fix: register the provider under the issuer URL that aws eks describe-cluster gives
  recovery: once it is back, restart the pods that assume roles

- pattern: certificate doesn't match configured thumbprint
  rule: plan-failed
  meaning: the IAM OIDC provider has a wrong or empty thumbprint, so pods cannot assume their roles
  fix: take thumbprint_list from the issuer's certificate, or leave it to IAM
  recovery: update the provider, then restart the pods

- pattern: no EC2 IMDS role found
  rule: plan-failed
  meaning: a program found no AWS credentials, and could not get the instance's
  causes:
    - "it runs in a pod, and the node's metadata hop limit is 1: aws ec2 describe-instances shows it"
    - "it is Terraform itself, on a runner that was given no credentials: aws sts get-caller-identity fails there too"
  fix: give the pod a role of its own or raise the hop limit to 2, or give the runner credentials
  recovery: restart the pod, or run again

- pattern: 'InvalidPermission\.Duplicate'
  rule: plan-failed
  meaning: a security group rule was created while an equal one exists
  causes:
    - "the rule moved to another address, or was split up, and the create came before the delete: the plan destroyed an equal rule"
    - "it is declared twice, as when a module now brings it too, or it was added by hand: the plan only created it"
  fix: add a moved block, or keep one of the two and import it
  recovery: if the same apply destroyed the old rule, that traffic is blocked now. Apply again at once to restore it

- pattern: issuer URL must differ from the cluster|Only one identity provider config
  rule: identity-provider-invalid
  meaning: the OIDC identity provider has the cluster's own issuer, or is a second one
  fix: keep one identity provider, with an issuer of its own. IRSA needs none
  recovery: *untouched

- pattern: 'ResourceInUseException.*(update|Update).* in progress'
  rule: cluster-busy
  meaning: the cluster was in the middle of another update
  fix: wait until aws eks list-updates shows none in progress
  recovery: *untouched

- pattern: local-exec provisioner error
  rule: plan-failed
  meaning: the command of a local-exec provisioner failed. Its output is in the log, and is left out here as it may hold secrets
  fix: run the command by hand, on the runner. One that calls kubectl needs a kubeconfig context for the cluster there
  recovery: the resource is tainted, so the next apply runs the command again
