title: the load balancer controller
sources:
  - https://github.com/aws/eks-charts/blob/master/stable/aws-load-balancer-controller/templates/_helpers.tpl
  - https://github.com/kubernetes-sigs/aws-load-balancer-controller/blob/main/docs/install/iam_policy.json
  - https://github.com/kubernetes-sigs/aws-load-balancer-controller/blob/main/docs/deploy/installation.md
charts:
  - name: aws-load-balancer-controller
    accounts: {serviceAccount: "{fullname}"}
    majors: {1: 2}
    image_tag: image.tag
namespace: kube-system
service_accounts: [aws-load-balancer-controller, aws-load-balancer-controller-sa]

iam:
  needs:
    # This is all that it needs where Terraform makes the load balancers, and it only binds their target groups.
    - to: register pods with load balancers
      vital: true
      actions: [elasticloadbalancing:RegisterTargets, elasticloadbalancing:DeregisterTargets]
      unscoped:
        - ec2:DescribeInstances
        - ec2:DescribeSecurityGroups
        - ec2:DescribeVpcs
        - elasticloadbalancing:DescribeTargetGroups
        - elasticloadbalancing:DescribeTargetHealth
    - to: make load balancers
      vital: true
      optional: true
      actions:
        - elasticloadbalancing:AddTags
        - elasticloadbalancing:CreateListener
        - elasticloadbalancing:CreateLoadBalancer
        - elasticloadbalancing:CreateTargetGroup
    - to: manage load balancers
      if_allowed: &makes elasticloadbalancing:CreateLoadBalancer
      vital: true
      actions:
        - elasticloadbalancing:ModifyLoadBalancerAttributes
        - elasticloadbalancing:ModifyTargetGroupAttributes
      unscoped:
        - ec2:DescribeSubnets
        - elasticloadbalancing:DescribeListeners
        - elasticloadbalancing:DescribeLoadBalancerAttributes
        - elasticloadbalancing:DescribeLoadBalancers
        - elasticloadbalancing:DescribeTags
        - elasticloadbalancing:DescribeTargetGroupAttributes
    - to: keep load balancers up to date
      if_allowed: *makes
      actions:
        - ec2:AuthorizeSecurityGroupIngress
        - ec2:CreateSecurityGroup
        - ec2:CreateTags
        - ec2:DeleteSecurityGroup
        - ec2:RevokeSecurityGroupIngress
        - elasticloadbalancing:CreateRule
        - elasticloadbalancing:DeleteListener
        - elasticloadbalancing:DeleteLoadBalancer
        - elasticloadbalancing:DeleteRule
        - elasticloadbalancing:DeleteTargetGroup
        - elasticloadbalancing:ModifyListener
        - elasticloadbalancing:ModifyRule
        - elasticloadbalancing:ModifyTargetGroup
      unscoped: [ec2:DescribeNetworkInterfaces, elasticloadbalancing:DescribeRules]
    - to: find subnets
      since: "2.2"
      if_allowed: *makes
      unscoped: [ec2:DescribeAvailabilityZones]
    - to: set up mutual TLS
      since: "2.7"
      if_allowed: *makes
      optional: true
      unscoped: [elasticloadbalancing:DescribeTrustStores]
    - to: reconcile listeners
      since: "2.9"
      if_allowed: *makes
      vital: true
      unscoped: [elasticloadbalancing:DescribeListenerAttributes]
    - to: set the attributes of listeners
      since: "2.9"
      if_allowed: *makes
      optional: true
      actions: [elasticloadbalancing:ModifyListenerAttributes]
    - to: find security groups
      since: "2.10"
      if_allowed: *makes
      optional: true
      actions: [ec2:GetSecurityGroupsForVpc]
    # A feature gate turns this call off.
    - to: reconcile load balancers
      since: "2.11"
      if_allowed: *makes
      unscoped: [elasticloadbalancing:DescribeCapacityReservation]
    - to: reserve capacity
      since: "2.11"
      if_allowed: *makes
      optional: true
      actions: [elasticloadbalancing:ModifyCapacityReservation]
    - to: reorder the rules of listeners
      since: "2.12"
      if_allowed: *makes
      actions: [elasticloadbalancing:SetRulePriorities]
    - to: use address pools
      since: "2.12"
      if_allowed: *makes
      optional: true
      actions: [ec2:DescribeIpamPools, elasticloadbalancing:ModifyIpPools]
    - to: find subnets that have no role tag
      since: "2.13"
      if_allowed: *makes
      optional: true
      unscoped: [ec2:DescribeRouteTables]
