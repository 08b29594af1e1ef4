variable "cluster" {}
variable "arn" {}

resource "aws_eks_access_entry" "this" {
  cluster_name  = var.cluster
  principal_arn = var.arn
}

resource "aws_eks_access_policy_association" "this" {
  cluster_name  = var.cluster
  principal_arn = aws_eks_access_entry.this.principal_arn
  policy_arn    = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy"

  access_scope {
    type = "cluster"
  }
}
