resource "aws_iam_policy" "first" {
  name = "orchard-images"

  policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "ecr:BatchGetImage", Resource = "*" }]
  })
}

resource "aws_iam_instance_profile" "first" {
  name = "orchard-nodes"
  role = aws_iam_role.nodes.name
}

resource "aws_iam_openid_connect_provider" "first" {
  url            = aws_eks_cluster.main.identity[0].oidc[0].issuer
  client_id_list = ["sts.amazonaws.com"]
}

resource "aws_launch_template" "first" {
  name     = "orchard-workers"
  tags     = { "kubernetes.io/cluster/orchard" = "owned" }
  key_name = "orchard"

  vpc_security_group_ids = [aws_security_group.first.id]

  iam_instance_profile {
    name = aws_iam_instance_profile.first.name
  }
}

resource "aws_security_group" "first" {
  name   = "orchard-workers"
  vpc_id = aws_vpc.main.id
}

resource "aws_eks_addon" "first" {
  cluster_name = aws_eks_cluster.main.name
  addon_name   = "vpc-cni"
}

resource "kubernetes_namespace_v1" "first" {
  metadata {
    name = "apps"
  }
}

resource "aws_cloudwatch_log_group" "first" {
  name = "/aws/eks/orchard/cluster"
}

resource "aws_iam_role_policy_attachment" "images" {
  role       = aws_iam_role.nodes.name
  policy_arn = aws_iam_policy.first.arn
}
