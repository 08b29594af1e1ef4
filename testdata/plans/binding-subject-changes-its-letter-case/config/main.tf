resource "kubernetes_namespace" "team" {
  for_each = toset(["ledger", "search"])

  metadata {
    name = each.key
  }

  depends_on = [aws_eks_access_policy_association.admin]
}

resource "aws_eks_access_entry" "ledger" {
  cluster_name      = aws_eks_cluster.shop.name
  principal_arn     = "arn:aws:iam::123456789012:role/ledger"
  kubernetes_groups = ["ledger"]
}

resource "kubernetes_role" "operate" {
  metadata {
    name      = "operate"
    namespace = kubernetes_namespace.team["ledger"].id
  }

  rule {
    api_groups = ["apps"]
    resources  = ["deployments", "deployments/scale"]
    verbs      = ["get", "patch"]
  }
}

resource "kubernetes_role_binding" "operators" {
  metadata {
    name      = "operators"
    namespace = kubernetes_namespace.team["ledger"].id
  }

  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "Role"
    name      = "operate"
  }

  dynamic "subject" {
    for_each = ["Ledger"]

    content {
      api_group = "rbac.authorization.k8s.io"
      kind      = "Group"
      name      = subject.value
    }
  }
}
