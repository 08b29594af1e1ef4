title: each node of Auto Mode
sources:
  - https://docs.aws.amazon.com/eks/latest/userguide/auto-create-node-role.html
uses: [auto-mode, node-class]

iam:
  needs:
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
