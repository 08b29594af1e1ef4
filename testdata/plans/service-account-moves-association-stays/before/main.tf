locals {
  issuer = trimprefix(aws_eks_cluster.main.identity[0].oidc[0].issuer, "https://")

  irsa = {
    catalog = {
      role      = "shop-catalog"
      namespace = "orders"
      account   = "catalog"
    }
    dns = {
      role      = "shop-dns"
      namespace = "kube-system"
      account   = "external-dns"
    }
    storage = {
      role      = "shop-storage"
      namespace = "kube-system"
      account   = "ebs-csi-controller-sa"
    }
  }
}

variable "pod_identity_agent" {
  type    = bool
  default = true
}

resource "aws_eks_cluster" "main" {
  name     = "shop"
  version  = "1.33"
  role_arn = aws_iam_role.cluster.arn

  access_config {
    authentication_mode                         = "API_AND_CONFIG_MAP"
    bootstrap_cluster_creator_admin_permissions = true
  }

  vpc_config {
    subnet_ids = ["subnet-0aa11bb22cc330001", "subnet-0aa11bb22cc330002"]
  }

  depends_on = [aws_iam_role_policy_attachment.cluster]
}

resource "aws_eks_node_group" "general" {
  cluster_name    = aws_eks_cluster.main.name
  node_group_name = "general"
  node_role_arn   = aws_iam_role.nodes.arn
  subnet_ids      = ["subnet-0aa11bb22cc330001", "subnet-0aa11bb22cc330002"]

  scaling_config {
    min_size     = 1
    desired_size = 2
    max_size     = 5
  }

  depends_on = [aws_iam_role_policy_attachment.nodes]
}

resource "aws_iam_openid_connect_provider" "main" {
  url             = aws_eks_cluster.main.identity[0].oidc[0].issuer
  client_id_list  = ["sts.amazonaws.com"]
  thumbprint_list = ["9e99a48a9960b14926bb7f3b02e22da2b0ab7280"]
}

data "aws_iam_policy_document" "irsa" {
  for_each = local.irsa

  statement {
    actions = ["sts:AssumeRoleWithWebIdentity"]

    principals {
      type        = "Federated"
      identifiers = [aws_iam_openid_connect_provider.main.arn]
    }

    condition {
      test     = "StringEquals"
      variable = "${local.issuer}:sub"
      values   = ["system:serviceaccount:${each.value.namespace}:${each.value.account}"]
    }
  }
}

resource "aws_iam_role" "irsa" {
  for_each = local.irsa

  name               = each.value.role
  assume_role_policy = data.aws_iam_policy_document.irsa[each.key].json
}

resource "aws_eks_addon" "storage" {
  cluster_name             = aws_eks_cluster.main.name
  addon_name               = "aws-ebs-csi-driver"
  service_account_role_arn = "arn:aws:iam::123456789012:role/shop-storage"

  depends_on = [aws_iam_role.irsa, aws_eks_node_group.general]
}

resource "aws_eks_addon" "agent" {
  count = var.pod_identity_agent ? 1 : 0

  cluster_name = aws_eks_cluster.main.name
  addon_name   = "eks-pod-identity-agent"
}

resource "kubernetes_namespace_v1" "orders" {
  metadata {
    name = "orders"
  }
}

resource "kubernetes_service_account_v1" "catalog" {
  metadata {
    name      = "catalog"
    namespace = kubernetes_namespace_v1.orders.metadata[0].name

    annotations = {
      "eks.amazonaws.com/role-arn" = aws_iam_role.irsa["catalog"].arn
    }
  }
}

resource "helm_release" "dns" {
  name      = "dns"
  chart     = "${path.module}/charts/external-dns"
  namespace = "kube-system"

  values = [yamlencode({
    serviceAccount = {
      name = "external-dns"
      annotations = {
        "eks.amazonaws.com/role-arn" = "arn:aws:iam::123456789012:role/shop-dns"
      }
    }
  })]
}

resource "aws_iam_role" "mailer" {
  name = "shop-mailer"

  assume_role_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Action    = ["sts:AssumeRole", "sts:TagSession"]
      Principal = { Service = "pods.eks.amazonaws.com" }
    }]
  })
}

resource "kubernetes_service_account_v1" "mailer" {
  metadata {
    name      = "mailer"
    namespace = kubernetes_namespace_v1.orders.metadata[0].name
  }
}

resource "aws_eks_pod_identity_association" "mailer" {
  cluster_name         = aws_eks_cluster.main.name
  namespace            = "orders"
  service_account      = "mailer"
  role_arn             = aws_iam_role.mailer.arn
  disable_session_tags = false
}
