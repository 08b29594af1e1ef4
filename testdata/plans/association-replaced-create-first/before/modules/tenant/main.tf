variable "cluster" {
  type = string
}

variable "name" {
  type = string
}

variable "namespaces" {
  type = list(string)
}

module "role" {
  source = "../role"

  name = "tenant-${var.name}"
}

resource "aws_eks_access_entry" "tenant" {
  cluster_name  = var.cluster
  principal_arn = module.role.arn
}

resource "aws_eks_access_policy_association" "tenant" {
  cluster_name  = var.cluster
  principal_arn = aws_eks_access_entry.tenant.principal_arn
  policy_arn    = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSEditPolicy"

  access_scope {
    type       = "namespace"
    namespaces = var.namespaces
  }

  lifecycle {
    create_before_destroy = true
  }
}
