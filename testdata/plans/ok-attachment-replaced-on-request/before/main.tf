locals {
  policies = "arn:aws:eks::aws:cluster-access-policy"

  teams = {
    billing = {
      role   = "billing-dev"
      group  = "billing-developers"
      policy = "AmazonEKSViewPolicy"
    }
    risk = {
      role   = "risk-dev"
      group  = "risk-developers"
      policy = "AmazonEKSEditPolicy"
    }
  }

  people = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { AWS = "arn:aws:iam::123456789012:root" } }]
  })
}

resource "aws_eks_cluster" "main" {
  name     = "ledger"
  version  = "1.32"
  role_arn = aws_iam_role.cluster.arn

  access_config {
    authentication_mode                         = "API"
    bootstrap_cluster_creator_admin_permissions = false
  }

  vpc_config {
    subnet_ids              = ["subnet-0aa11bb22cc330001", "subnet-0aa11bb22cc330002"]
    endpoint_public_access  = true
    endpoint_private_access = true
  }

  depends_on = [aws_iam_role_policy_attachment.cluster]
}

resource "aws_eks_access_entry" "nodes" {
  cluster_name  = aws_eks_cluster.main.name
  principal_arn = aws_iam_role.nodes.arn
  type          = "EC2_LINUX"
}

resource "aws_eks_access_entry" "deployer" {
  cluster_name  = aws_eks_cluster.main.name
  principal_arn = "arn:aws:iam::123456789012:role/ci-deployer"
}

resource "aws_eks_access_policy_association" "deployer" {
  cluster_name  = aws_eks_cluster.main.name
  principal_arn = aws_eks_access_entry.deployer.principal_arn
  policy_arn    = "${local.policies}/AmazonEKSClusterAdminPolicy"

  access_scope {
    type = "cluster"
  }
}

resource "aws_iam_role" "oncall" {
  name                 = "oncall"
  max_session_duration = 7200
  assume_role_policy   = local.people
}

resource "aws_eks_access_entry" "oncall" {
  cluster_name  = aws_eks_cluster.main.name
  principal_arn = "arn:aws:iam::123456789012:role/${aws_iam_role.oncall.name}"
}

resource "aws_eks_access_policy_association" "oncall" {
  cluster_name  = aws_eks_cluster.main.name
  principal_arn = aws_eks_access_entry.oncall.principal_arn
  policy_arn    = "${local.policies}/AmazonEKSClusterAdminPolicy"

  access_scope {
    type = "cluster"
  }
}

resource "aws_iam_role" "team" {
  for_each = local.teams

  name               = each.value.role
  assume_role_policy = local.people
}

resource "aws_eks_access_entry" "team" {
  for_each = local.teams

  cluster_name      = aws_eks_cluster.main.name
  principal_arn     = aws_iam_role.team[each.key].arn
  kubernetes_groups = [each.value.group]
}

resource "aws_eks_access_policy_association" "team" {
  for_each = local.teams

  cluster_name  = aws_eks_cluster.main.name
  principal_arn = aws_eks_access_entry.team[each.key].principal_arn
  policy_arn    = "${local.policies}/${each.value.policy}"

  access_scope {
    type       = "namespace"
    namespaces = ["sandbox"]
  }
}

resource "aws_eks_access_entry" "auditor" {
  cluster_name      = aws_eks_cluster.main.name
  principal_arn     = "arn:aws:iam::123456789012:role/auditor"
  kubernetes_groups = ["auditors"]
}

resource "kubernetes_namespace_v1" "team" {
  for_each = local.teams

  metadata {
    name = each.key
  }

  depends_on = [aws_eks_access_policy_association.deployer]
}

resource "kubernetes_role_binding_v1" "team" {
  for_each = local.teams

  metadata {
    name      = "developers"
    namespace = kubernetes_namespace_v1.team[each.key].metadata[0].name
  }

  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "ClusterRole"
    name      = "edit"
  }

  subject {
    api_group = "rbac.authorization.k8s.io"
    kind      = "Group"
    name      = "${each.key}-developers"
  }
}

resource "kubernetes_cluster_role_v1" "audit" {
  metadata {
    name = "audit"
  }

  rule {
    api_groups = [""]
    resources  = ["pods", "nodes"]
    verbs      = ["get", "list"]
  }

  depends_on = [aws_eks_access_policy_association.deployer]
}

resource "kubernetes_cluster_role_binding_v1" "audit" {
  metadata {
    name = "auditors"
  }

  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "ClusterRole"
    name      = "audit"
  }

  subject {
    api_group = "rbac.authorization.k8s.io"
    kind      = "Group"
    name      = "auditors"
  }

  depends_on = [aws_eks_access_policy_association.deployer]
}
