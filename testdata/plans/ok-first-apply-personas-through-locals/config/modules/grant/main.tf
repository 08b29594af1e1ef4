variable "cluster" {
  type = string
}

variable "principal" {
  type = string
}

variable "policy" {
  type    = string
  default = "ClusterAdmin"
}

variable "namespaces" {
  type    = list(string)
  default = null
}

resource "aws_eks_access_entry" "main" {
  cluster_name  = var.cluster
  principal_arn = var.principal
}

resource "aws_eks_access_policy_association" "main" {
  cluster_name  = aws_eks_access_entry.main.cluster_name
  principal_arn = aws_eks_access_entry.main.principal_arn
  policy_arn    = "arn:aws:eks::aws:cluster-access-policy/AmazonEKS${var.policy}Policy"

  access_scope {
    type       = var.namespaces == null ? "cluster" : "namespace"
    namespaces = var.namespaces
  }
}
