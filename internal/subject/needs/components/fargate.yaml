title: Fargate
sources:
  - https://docs.aws.amazon.com/eks/latest/userguide/pod-execution-role.html
uses: [fargate]

iam:
  needs:
    - to: pull images
      vital: true
      actions: [ecr:BatchGetImage, ecr:GetDownloadUrlForLayer]
      unscoped: [ecr:GetAuthorizationToken]
