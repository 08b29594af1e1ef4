variable "cluster" {
  type = string
}

resource "aws_iam_role" "team" {
  for_each = toset(["a", "b", "c", "d"])
  name     = "keyed-${each.key}"

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { AWS = "arn:aws:iam::123456789012:root" } }]
  })
}

locals {
  hidden = { for key in ["a", "b"] : key => aws_iam_role.team[key].arn }
}

resource "aws_eks_access_entry" "this" {
  for_each      = local.hidden
  cluster_name  = var.cluster
  principal_arn = each.value
}

resource "aws_eks_access_entry" "pooled" {
  for_each      = { c = "c", d = "d" }
  cluster_name  = var.cluster
  principal_arn = aws_iam_role.team[each.value].arn
}

resource "aws_eks_access_policy_association" "this" {
  for_each      = local.hidden
  cluster_name  = var.cluster
  principal_arn = each.value
  policy_arn    = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy"

  access_scope {
    type = "cluster"
  }

  depends_on = [aws_eks_access_entry.this]
}
