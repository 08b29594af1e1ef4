resource "aws_eks_access_entry" "ledger" {
  cluster_name      = aws_eks_cluster.shop.name
  principal_arn     = "arn:aws:iam::123456789012:role/ledger"
  kubernetes_groups = ["support"]
}

resource "kubernetes_cluster_role" "support" {
  metadata {
    name = "support"
  }

  rule {
    api_groups = [""]
    resources  = ["pods"]
    verbs      = ["list"]
  }

  rule {
    api_groups = [""]
    resources  = ["users", "groups"]
    verbs      = ["impersonate"]
  }

  depends_on = [aws_eks_access_policy_association.admin]
}

resource "kubernetes_cluster_role_binding" "support" {
  metadata {
    name = "support"
  }

  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "ClusterRole"
    name      = kubernetes_cluster_role.support.metadata[0].name
  }

  dynamic "subject" {
    for_each = ["support"]

    content {
      api_group = "rbac.authorization.k8s.io"
      kind      = "Group"
      name      = subject.value
    }
  }

  depends_on = [aws_eks_access_policy_association.admin]
}
