variable "cluster" {
  type = string
}

resource "aws_iam_role" "a" {
  name = "former-a"

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { AWS = "arn:aws:iam::123456789012:root" } }]
  })
}

resource "aws_iam_role" "b" {
  name = "former-b"

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { AWS = "arn:aws:iam::123456789012:root" } }]
  })
}

resource "aws_iam_role" "c" {
  name = "former-c"

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { AWS = "arn:aws:iam::123456789012:root" } }]
  })
}

resource "aws_iam_role" "d" {
  name = "former-d"

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { AWS = "arn:aws:iam::123456789012:root" } }]
  })
}

locals {
  hidden = { x = aws_iam_role.a.arn, y = aws_iam_role.b.arn }
}

resource "aws_eks_access_entry" "this" {
  for_each      = local.hidden
  cluster_name  = var.cluster
  principal_arn = each.value
}

resource "aws_eks_access_entry" "pooled" {
  for_each      = { x = aws_iam_role.c.arn, y = aws_iam_role.d.arn }
  cluster_name  = var.cluster
  principal_arn = each.value
}

resource "aws_eks_access_policy_association" "this" {
  for_each      = { for key, arn in local.hidden : "view-${key}" => arn }
  cluster_name  = var.cluster
  principal_arn = each.value
  policy_arn    = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy"

  access_scope {
    type = "cluster"
  }

  depends_on = [aws_eks_access_entry.this]
}
