variable "cluster" {
  type = string
}

resource "aws_iam_role" "control_plane" {
  name = "fitting-control-plane"

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "eks.amazonaws.com" } }]
  })
}

resource "aws_iam_role" "node" {
  name = "fitting-node"

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }]
  })
}

resource "aws_iam_role" "person" {
  name = "fitting-person"

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { AWS = "arn:aws:iam::123456789012:root" } }]
  })
}

locals {
  node   = aws_iam_role.node.arn
  person = aws_iam_role.person.arn
}

resource "aws_eks_access_entry" "this" {
  cluster_name  = var.cluster
  principal_arn = local.person
}

resource "aws_eks_access_entry" "node" {
  cluster_name  = var.cluster
  principal_arn = local.node
  type          = "EC2_LINUX"
}
