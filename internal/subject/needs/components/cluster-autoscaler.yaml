title: the cluster autoscaler
sources:
  - https://github.com/kubernetes/autoscaler/blob/master/cluster-autoscaler/cloudprovider/aws/README.md
charts:
  - name: cluster-autoscaler
namespace: kube-system
service_accounts: [cluster-autoscaler, cluster-autoscaler-aws-cluster-autoscaler, cluster-autoscaler-sa]

iam:
  needs:
    - to: add and remove nodes
      vital: true
      actions: [autoscaling:SetDesiredCapacity, autoscaling:TerminateInstanceInAutoScalingGroup]
      unscoped: [autoscaling:DescribeAutoScalingGroups]
    - to: tell what a new node would be like
      unscoped: [ec2:DescribeLaunchTemplateVersions]
    - to: notice a launch that fails
      optional: true
      unscoped: [autoscaling:DescribeScalingActivities]
    - to: scale a managed group up from no nodes
      optional: true
      actions: [eks:DescribeNodegroup]
