data "aws_caller_identity" "current" {}

resource "aws_eks_access_entry" "ci-deployer" {
  cluster_name      = aws_eks_cluster.shop.name
  principal_arn     = "arn:aws:iam::123456789012:role/ci-deployer"
  kubernetes_groups = []
}

resource "aws_eks_access_policy_association" "ci-deployer" {
  cluster_name  = aws_eks_cluster.shop.name
  principal_arn = aws_eks_access_entry.ci-deployer.principal_arn
  policy_arn    = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSEditPolicy"

  access_scope {
    type       = "namespace"
    namespaces = ["default"]
  }
}
