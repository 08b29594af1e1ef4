# A provider, or kubectl, cannot reach the cluster, or the cluster does not admit it.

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
  example: 'Post "http://localhost/api/v1/namespaces": dial tcp [::1]:80: connect: connection refused'

- pattern: 'is forbidden: User "arn:aws[\w-]*:(sts|iam)::[^"]*" cannot \w+ resource "[\w/]+" in API group "[\w.-]+\.(com|org|sh|dev|aws|(x-k8s|istio|cert-manager|external-secrets|fluxcd|argoproj|crossplane|cilium|kyverno|traefik)\.io)"|is forbidden: User "arn:.* in API group "(cert-manager|external-secrets|argoproj|cilium|kyverno|traefik)\.io"'
  meaning: the cluster admitted the caller, which has no right to this custom resource
  causes:
    - "it has AmazonEKSAdminPolicy or AmazonEKSEditPolicy, which cover no custom resources: aws eks list-associated-access-policies shows that"
    - "its groups are bound to no role that covers this kind: kubectl auth whoami shows the groups"
  fix: give its entry a group with a binding of its own, or AmazonEKSClusterAdminPolicy scoped to the namespace
  recovery: the refused object is unchanged. Run again once the right is there
  example: 'nodepools.karpenter.sh is forbidden: User "arn:aws:sts::123456789012:assumed-role/ci/x" cannot list resource "nodepools" in API group "karpenter.sh"'

- pattern: 'Error from server \(Forbidden\)'
  meaning: the cluster admitted kubectl's identity, which has no right to do this
  causes:
    - "its entry has no policy, too weak a one, or one for other namespaces: aws eks list-associated-access-policies shows them"
    - "no binding gives its groups a role that allows it: kubectl auth whoami shows the groups"
  fix: give that identity an access policy, or bind one of its groups, in the namespace that the error names
  recovery: nothing was changed
  example: 'Error from server (Forbidden): pods is forbidden: User "ana" cannot list resource "pods"'

- pattern: 'is forbidden: User "system:serviceaccount:'
  rule: provider-config-unknown
  meaning: the Kubernetes provider had no configuration, so it used the service account of the runner's own pod, on the runner's own cluster
  causes: *unconfigured
  fix: *configure
  recovery: nothing was changed. Do not give that service account the right, or Terraform will write to the runner's cluster
  example: 'configmaps "aws-auth" is forbidden: User "system:serviceaccount:ci:runner" cannot get resource "configmaps"'

- pattern: no configuration has been provided
  rule: provider-config-unknown
  meaning: the Helm or Kubernetes provider had no configuration, so it had no cluster to reach
  causes: *unconfigured
  fix: *configure
  example: 'Kubernetes cluster unreachable: invalid configuration: no configuration has been provided, try setting KUBERNETES_MASTER environment variable'

- pattern: Failed to construct REST client|cannot create REST client
  rule: provider-config-unknown
  meaning: kubernetes_manifest needs the cluster's API while planning, and the provider's host is not known yet
  causes:
    - "the cluster is created or replaced in the same run: look for aws_eks_cluster above the error"
    - "a data source that feeds the provider is postponed: look for \"will be read during apply\""
  fix: create the cluster in an earlier run, or from a state of its own
  example: 'Failed to construct REST client'

- pattern: Provider configuration not present
  rule: provider-config-unknown
  meaning: the state holds objects whose provider block is gone, as when a module with a provider of its own is removed
  fix: put the provider block back, destroy or forget its objects, and only then remove it
  example: 'Provider configuration not present'

- pattern: cannot re-?use a name that is still in use
  rule: provider-config-unknown
  meaning: Helm was told to install a release that exists
  causes:
    - "the provider's host was unknown while planning, so Helm 3 took the release for deleted: the plan said \"has been deleted\""
    - "the release was installed outside this state, or by a run that failed: helm list --all shows it"
  fix: feed the provider from the cluster's or its module's outputs rather than from a postponed data source
  recovery: the release is untouched, but has left the state. Import it as NAMESPACE/NAME
  example: 'cannot re-use a name that is still in use'

- pattern: X-Amz-Date parameter is expired
  rule: provider-token-expires
  meaning: the token was made while planning, and had expired 15 minutes later
  fix: sign in with exec and aws eks get-token in place of token
  recovery: plan again, and apply at once
  example: 'X-Amz-Date parameter is expired (15 minute expiration)'

- pattern: identity is not mapped
  rule: stale-access-entry
  meaning: EKS found no working grant for the identity
  causes:
    - "its role was recreated after its entry: CreateDate in aws iam get-role is later than createdAt in aws eks describe-access-entry"
    - "it has no entry: aws eks list-access-entries lacks it"
  fix: take the entry's principal_arn from the role's arn attribute, or add the entry
  recovery: delete the entry and create it again, with its policies. eksgate audit finds every stale one
  example: 'access denied: identity is not mapped'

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
  example: 'Have got the following error while validating the existence of the ConfigMap "aws-auth": Unauthorized'

- pattern: is attempting to grant RBAC permissions not currently held
  rule: runner-locked-out
  meaning: the caller may write roles or bindings, but not ones that give more than it holds through RBAC
  causes:
    - "it has AmazonEKSAdminPolicy, whose rules Kubernetes does not count as held: aws eks list-associated-access-policies shows that"
    - "its own role lacks a rule that it hands out: the error lists those rules"
  fix: bind one of its groups to a ClusterRole with the verb bind or escalate on that role, or give it AmazonEKSClusterAdminPolicy
  recovery: the refused object is unchanged. Have an admin give the right, and run again
  example: 'roles.rbac.authorization.k8s.io "operate" is forbidden: user "ci" (groups=["system:authenticated"]) is attempting to grant RBAC permissions not currently held:'

- pattern: 'is forbidden: User "arn:aws[\w-]*:(sts|iam)::'
  rule: runner-locked-out
  meaning: the cluster admitted the caller, but no access policy or binding allows this
  causes:
    - "the policy association was made in the same apply, and was not in effect yet: a second apply works"
    - "the entry has no policy, or too weak a one: aws eks list-associated-access-policies shows them"
  fix: associate the policy, and make the in-cluster objects depend on that association
  recovery: *regrant
  example: 'namespaces is forbidden: User "arn:aws:sts::123456789012:assumed-role/ci/x" cannot create resource'

- pattern: 'is forbidden: User "system:anonymous"'
  rule: provider-config-unknown
  meaning: the provider reached the cluster and sent no credentials
  causes:
    - "it has neither token nor exec: read its block"
    - "its token was unknown while planning: look for \"will be read during apply\" on aws_eks_cluster_auth"
  fix: sign in with exec and aws eks get-token
  example: 'configmaps "aws-auth" is forbidden: User "system:anonymous" cannot get resource "configmaps"'

- pattern: You must be logged in to the server
  rule: runner-locked-out
  meaning: the cluster refused kubectl's identity
  causes: *unauthorized
  fix: *authenticate
  recovery: *regrant
  example: 'You must be logged in to the server (Unauthorized)'

- pattern: 'Error: Unauthorized\b|: Unauthorized( |$)|the server has asked for the client to provide credentials'
  breadth: symptom
  meaning: the cluster refused the credentials, which has three possible causes
  causes: *unauthorized
  fix: *authenticate
  recovery: *regrant
  example: 'Unauthorized'

- pattern: ':443: i/o timeout'
  breadth: symptom
  rule: endpoint-unreachable
  meaning: the runner has no route to the endpoint
  causes:
    - "public access is off, or public_access_cidrs omits the runner: aws eks describe-cluster shows both"
    - "the runner is inside the VPC, and the cluster's security group does not admit it on port 443"
  fix: allow the runner's address, or give it a route and a security group rule
  recovery: the AWS API stays reachable, so aws eks update-cluster-config can open the endpoint again
  example: 'Get "https://0A1B.gr7.us-east-1.eks.amazonaws.com/api": dial tcp 10.0.1.4:443: i/o timeout'

- pattern: '(eks\.amazonaws\.com|\.api\.aws).*no such host'
  rule: provider-ambient-kubeconfig
  meaning: the provider points at a cluster that no longer exists, most often through a kubeconfig
  fix: set host and cluster_ca_certificate from the cluster
  example: 'Get "https://0A1B.gr7.us-east-1.eks.amazonaws.com/api": dial tcp: lookup on 10.0.0.2:53: no such host'

- pattern: '(eks\.amazonaws\.com|\.api\.aws).*(certificate signed by unknown authority|certificate is not trusted)'
  meaning: the provider does not trust the certificate of the cluster's endpoint
  causes:
    - "it has no cluster_ca_certificate, or another cluster's: compare with aws eks describe-cluster"
    - "a proxy signs the connection anew: openssl s_client shows another issuer than kubernetes"
  fix: pass the cluster's CA through base64decode, or the proxy's CA. Never set insecure
  example: 'Get "https://0A1B.gr7.us-east-1.eks.amazonaws.com/api": x509: certificate signed by unknown authority'

- pattern: 'exec plugin.*client\.authentication\.k8s\.io/v1alpha1'
  rule: provider-exec-auth
  meaning: exec asks for the credential API v1alpha1, which has been removed
  fix: set api_version = "client.authentication.k8s.io/v1beta1", with a current AWS CLI
  example: 'exec plugin: invalid apiVersion "client.authentication.k8s.io/v1alpha1"'

- pattern: 'executable \S+ not found'
  rule: provider-exec-auth
  meaning: the program that exec runs, such as the AWS CLI, is not on the runner's PATH, as is usual on a hosted runner
  fix: install it on the runner, or use a token from the ephemeral aws_eks_cluster_auth
  example: 'getting credentials: exec: executable aws not found'

- pattern: 'executable \S+ failed with exit code'
  rule: provider-exec-auth
  meaning: the program that exec runs could not get a token
  causes:
    - "--role-arn names the role that is in use already, which may not assume itself: exit code 254"
    - "it has no credentials or no such profile: run the same aws eks get-token by hand"
  fix: drop --role-arn if that role is the caller already, or else mend the credentials
  example: 'getting credentials: exec: executable aws failed with exit code 254'

- pattern: 'not a valid PEM|unable to load root certificates|unable to parse bytes as PEM'
  meaning: the provider was given a cluster_ca_certificate that is not PEM
  fix: wrap the cluster's certificate_authority data in base64decode, once
  example: 'unable to load root certificates: unable to parse bytes as PEM block'

- pattern: '[''"]config_path[''"] refers to an invalid path|invalid configuration: \[?(unable to read|context was not found)|context "[^"]+" does not exist'
  rule: provider-ambient-kubeconfig
  meaning: the provider reads a kubeconfig, and the runner lacks that file or context
  fix: set host, cluster_ca_certificate and exec from the cluster, in place of config_path
  example: '''config_path'' refers to an invalid path: "~/.kube/config"'

- pattern: 'eks\.amazonaws\.com.*(TLS handshake timeout|context deadline exceeded|connection (reset|refused)|no route to host|Client\.Timeout|: EOF)'
  breadth: symptom
  rule: endpoint-unreachable
  meaning: the connection to the cluster's endpoint did not come about, or broke off
  causes:
    - "the endpoint is private, or public_access_cidrs omits the runner: aws eks describe-cluster shows both"
    - "a proxy or VPN is in the way, or the cluster was being updated or deleted: a second run tells"
  fix: run from a network that reaches the endpoint, or allow the runner's address
  example: 'Get "https://0A1B.gr7.us-east-1.eks.amazonaws.com/version": net/http: TLS handshake timeout'
