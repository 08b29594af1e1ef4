resource "aws_iam_policy" "second" {
  name = "orchard-images"

  policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "ecr:BatchGetImage", Resource = "*" }]
  })
}

resource "aws_iam_instance_profile" "second" {
  name = "orchard-nodes"
  role = aws_iam_role.nodes.name
}

resource "aws_iam_openid_connect_provider" "second" {
  url            = aws_eks_cluster.main.identity[0].oidc[0].issuer
  client_id_list = ["sts.amazonaws.com"]
}

resource "aws_launch_template" "second" {
  name     = "orchard-workers"
  tags     = { "kubernetes.io/cluster/orchard" = "owned" }
  key_name = "orchard"

  vpc_security_group_ids = [aws_security_group.first.id]

  iam_instance_profile {
    name = aws_iam_instance_profile.first.name
  }
}

resource "aws_security_group" "second" {
  name   = "orchard-workers"
  vpc_id = aws_vpc.main.id
}

resource "aws_eks_addon" "second" {
  cluster_name = aws_eks_cluster.main.name
  addon_name   = "vpc-cni"
}

resource "kubernetes_namespace_v1" "second" {
  metadata {
    name = "apps"
  }
}

resource "aws_cloudwatch_log_group" "second" {
  name = "/aws/eks/orchard/cluster"
}

resource "kubernetes_service_account_v1" "new" {
  metadata {
    name      = "api"
    namespace = "default"
  }
}

removed {
  from = kubernetes_service_account_v1.old

  lifecycle {
    destroy = false
  }
}

resource "kubernetes_namespace_v1" "system" {
  metadata {
    name = "kube-system"
  }
}

resource "kubernetes_cluster_role_v1" "view" {
  metadata {
    name = "view"
  }

  rule {
    api_groups = [""]
    resources  = ["pods"]
    verbs      = ["get"]
  }
}

resource "kubernetes_config_map_v1" "one" {
  metadata {
    name      = "settings"
    namespace = "default"
  }
}

resource "kubernetes_config_map_v1" "other" {
  metadata {
    name      = "settings"
    namespace = "default"
  }
}

resource "aws_subnet" "second" {
  vpc_id     = aws_vpc.main.id
  cidr_block = aws_subnet.private[0].cidr_block
}

resource "aws_route_table_association" "second" {
  subnet_id      = aws_subnet.private[0].id
  route_table_id = aws_route_table.public.id
}
