variable "cluster" {
  type = string
}

resource "aws_iam_role" "a" {
  name = "sole-a"

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { AWS = "arn:aws:iam::123456789012:root" } }]
  })
}

resource "aws_iam_role" "b" {
  name = "sole-b"

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { AWS = "arn:aws:iam::123456789012:root" } }]
  })
}

locals {
  a = aws_iam_role.a.arn
}

resource "aws_eks_access_entry" "this" {
  cluster_name  = var.cluster
  principal_arn = aws_iam_role.a.arn
}

resource "aws_eks_access_policy_association" "this" {
  cluster_name  = var.cluster
  principal_arn = local.a
  policy_arn    = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy"

  access_scope {
    type = "cluster"
  }

  depends_on = [aws_eks_access_entry.this]
}
