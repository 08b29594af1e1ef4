title: the control plane
sources:
  - https://docs.aws.amazon.com/eks/latest/userguide/cluster-iam-role.html
  - https://docs.aws.amazon.com/eks/latest/userguide/auto-cluster-iam-role.html
uses: [cluster]

iam:
  needs:
    - to: manage nodes
      vital: true
      unscoped: [ec2:DescribeInstances, ec2:DescribeNetworkInterfaces]
    - to: manage nodes
      unless: outpost
      actions: [ec2:CreateTags]
      unscoped: [ec2:DescribeVpcs, ec2:DescribeDhcpOptions, ec2:DescribeAvailabilityZones]
    - to: launch the nodes of Auto Mode
      when: auto-mode
      vital: true
      actions: [ec2:CreateFleet, ec2:RunInstances, ec2:CreateLaunchTemplate, iam:PassRole]
    - to: give the pods of Auto Mode their addresses
      when: auto-mode
      vital: true
      actions: [ec2:CreateNetworkInterface, ec2:AttachNetworkInterface]
    - to: manage the volumes of Auto Mode
      when: auto-mode
      actions: [ec2:CreateVolume, ec2:AttachVolume, ec2:DetachVolume, ec2:CreateSnapshot]
    - to: manage the load balancers of Auto Mode
      when: auto-mode
      actions:
        - elasticloadbalancing:CreateLoadBalancer
        - elasticloadbalancing:CreateTargetGroup
        - elasticloadbalancing:CreateListener
        - elasticloadbalancing:CreateRule
        - elasticloadbalancing:ModifyRule
        - elasticloadbalancing:RegisterTargets
  keys:
    - of: secrets
      to: encrypt secrets
      by_grant: true
      vital: true
      actions: [kms:DescribeKey]
    - of: secrets
      to: encrypt secrets
      by_grant: true
      vital: true
      optional: true
      actions: [kms:Encrypt, kms:Decrypt]
