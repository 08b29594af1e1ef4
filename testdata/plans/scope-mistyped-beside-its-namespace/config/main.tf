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
  kubernetes_groups = []
}

resource "aws_eks_access_policy_association" "ledger" {
  cluster_name  = aws_eks_cluster.shop.name
  principal_arn = aws_eks_access_entry.ledger.principal_arn
  policy_arn    = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSEditPolicy"

  access_scope {
    type       = "namespace"
    namespaces = ["leger", "search"]
  }
}
