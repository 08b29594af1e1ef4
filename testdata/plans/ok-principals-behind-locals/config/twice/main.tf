variable "cluster" {
  type = string
}

resource "aws_iam_role" "a" {
  name = "twice-a"

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { AWS = "arn:aws:iam::123456789012:root" } }]
  })
}

resource "aws_iam_policy" "note" {
  name   = "vendor"
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "eks:ListClusters", Resource = "*" }] })
}

locals {
  a = aws_iam_role.a.arn
  b = replace(aws_iam_policy.note.arn, ":policy/", ":role/")
}

resource "aws_eks_access_entry" "this" {
  cluster_name  = var.cluster
  principal_arn = local.a
}

resource "aws_eks_access_entry" "other" {
  cluster_name  = var.cluster
  principal_arn = local.b
}
