title: each node
sources:
  - https://docs.aws.amazon.com/eks/latest/userguide/create-node-role.html
uses: [node-group, self-managed, karpenter]
hosts_pods: true

iam:
  needs:
    - to: join the cluster
      vital: true
      unscoped: [ec2:DescribeInstances]
    - to: pull images
      vital: true
      actions: [ecr:BatchGetImage, ecr:GetDownloadUrlForLayer]
      unscoped: [ecr:GetAuthorizationToken]
    - to: serve Pod Identity
      when: pod-identity
      actions: [eks-auth:AssumeRoleForPodIdentity]
    - to: serve Pod Identity
      unless: pod-identity
      optional: true
      actions: [eks-auth:AssumeRoleForPodIdentity]
