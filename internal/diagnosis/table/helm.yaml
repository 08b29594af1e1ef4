# Helm releases.

- pattern: 'Error: (context deadline exceeded|timed out waiting for the condition) +\[[^\]]*destroying (\S+\.)?helm_release'
  breadth: symptom
  meaning: Helm gave up waiting for a release to be uninstalled
  causes:
    - "an object has a finalizer, and its controller or nodes are gone: kubectl get all shows it terminating"
    - "a hook of the chart cannot run: kubectl get jobs shows it"
  fix: destroy the releases in a step of their own, while the nodes still run. Sign in with exec, as a token expires meanwhile
  recovery: destroy again once the stuck object is gone
  example: 'context deadline exceeded [destroying helm_release.api]'

- pattern: 'Error: (context deadline exceeded|timed out waiting for the condition) +\[(\S+\.)?helm_release\.'
  breadth: symptom
  meaning: Helm gave up waiting for a release's pods to become ready
  causes:
    - "they have nowhere to run: kubectl get pods shows them pending"
    - "they crash, often because they cannot assume their IAM role: kubectl logs shows that"
    - "their image cannot be pulled: kubectl describe pod shows ImagePullBackOff"
  fix: mend whichever check fails
  recovery: the release is left as failed. Apply again, or run helm uninstall first
  example: 'context deadline exceeded [helm_release.api]'

- pattern: 'another operation \(install/upgrade/rollback\) is in progress'
  meaning: the release is marked as pending, by a run that was cut short or that is still going
  fix: make sure that nothing else is running. Then helm rollback to the last deployed revision of helm history, or helm uninstall a first install
  example: 'another operation (install/upgrade/rollback) is in progress'

- pattern: 'has no deployed releases'
  meaning: the release's first install failed, so there is nothing to upgrade
  fix: helm uninstall it and apply again. helm history shows why it failed
  example: '"karpenter" has no deployed releases'

- pattern: 'invalid ownership metadata'
  meaning: the chart holds an object that exists already, and that is not this release's
  causes:
    - "Terraform, eksctl, an add-on or another release made it, as often with a service account or a CRD: kubectl get -o yaml shows its labels"
  fix: >-
    turn it off in the chart, as with serviceAccount.create = false. Or let Helm adopt it, with take_ownership, or the
    label app.kubernetes.io/managed-by=Helm and the annotations meta.helm.sh/release-name and release-namespace
  example: 'ServiceAccount "karpenter" exists and cannot be imported into the current release: invalid ownership metadata'
  source: https://karpenter.sh/docs/troubleshooting/

- pattern: 'OCI Registry Login Failed|could not login to OCI registry|(public\.ecr\.aws|\.dkr\.ecr\.).*(403 Forbidden|status code 403|authorization token has expired)'
  meaning: the chart's registry refused the login, most often for a token of ECR that has expired
  causes:
    - "an old login is stored on the runner: helm registry logout public.ecr.aws and docker logout public.ecr.aws remove it"
    - "repository_password comes from the state or an old plan, or from aws_ecrpublic_authorization_token outside us-east-1"
  fix: log out, and drop repository_username and repository_password for a public chart. For a private one, plan again and apply at once
  example: 'failed to locate chart: pulling from host public.ecr.aws failed with status code [manifests v0.18.1]: 403 Forbidden'
  source: https://github.com/eksctl-io/eksctl/issues/6229

- pattern: 'could not download chart|(Error locating|Unable to locate|failed to locate) chart|is not a valid chart repository|no cached repo found|chart "[^"]+" (version "[^"]+" )?not found|failed to download "'
  breadth: symptom
  meaning: Helm could not fetch the chart
  causes:
    - "the repository, name or version is wrong, as with a missing v or a chart that has moved to oci://: helm pull with the same three fails"
    - "an old login to the registry is stored, or the repository cache is stale: helm registry logout, and helm repo update"
  fix: set repository to the URL without the chart's name, and chart and version to what helm show chart accepts
  example: 'could not download chart: failed to download "oci://public.ecr.aws/karpenter/karpenter" at version "v0.18.1"'
  source: https://github.com/aws/karpenter-provider-aws/issues/2849

- pattern: 'chart requires kubeVersion'
  meaning: the chart does not support the cluster's version of Kubernetes
  fix: choose a version of the chart that does. EKS's version ends in -eks-, so the chart's constraint has to end in -0
  example: 'chart requires kubeVersion: >=1.29.0 which is incompatible with Kubernetes v1.30.4-eks-a737599'

- pattern: 'values don.t meet the specifications|execution error at \(|template: \S+:\d+.*(nil pointer|error calling)|YAML parse error on|failed parsing key'
  meaning: the chart does not render with the release's values
  fix: run helm template with the same version and values. A new version may have renamed a value, and in set, dots and commas need a backslash
  example: 'execution error at (karpenter/templates/deployment.yaml:151:25): Chart cannot be installed without a valid settings.clusterName!'

- pattern: '(pre|post)-(install|upgrade)( hooks failed)?:.*(timed out waiting|job .*failed|context deadline)|due to atomic being set|release \S+ failed.*(context deadline exceeded|timed out waiting)|(installation|upgrade) failed.*(context deadline exceeded|timed out waiting)|(?i:Helm release error|Error upgrading chart).*(context deadline exceeded|timed out waiting)'
  breadth: symptom
  meaning: Helm gave up waiting for a release's pods or hooks
  causes:
    - "they have nowhere to run, as when no node group is ready or its taints are not tolerated: kubectl get pods shows them pending"
    - "they crash, often because they cannot assume their IAM role: kubectl logs shows that"
    - "a Service waits for a load balancer that its controller cannot make: kubectl describe service"
  fix: mend whichever check fails, make the release depend on the nodes, or raise its timeout
  recovery: the release is left as failed, or rolled back if atomic. Apply again, or run helm uninstall first
  example: 'release api failed, and has been uninstalled due to atomic being set: context deadline exceeded'
