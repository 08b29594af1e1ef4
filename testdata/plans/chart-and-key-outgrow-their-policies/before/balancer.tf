resource "aws_iam_role_policy" "balancer" {
  name = "balance"
  role = aws_iam_role.pod["balancer"].id

  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [
      { Effect = "Allow", Action = ["ec2:Describe*", "ec2:*SecurityGroup*", "ec2:CreateTags"], Resource = "*" },
      {
        Effect   = "Allow"
        Resource = "*"
        Action = formatlist("elasticloadbalancing:%s", [
          "AddTags", "Create*", "Delete*", "Modify*", "*egisterTargets", "DescribeListeners", "DescribeLoad*", "DescribeRules",
          "DescribeT*",
        ])
      },
    ]
  })
}

resource "helm_release" "balancer" {
  name      = "lb"
  namespace = "kube-system"
  chart     = "./aws-load-balancer-controller"
  version   = "1.8.4"
  values    = [yamlencode({ serviceAccount = { name = "balancer" } })]
}
