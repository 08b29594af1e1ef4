resource "aws_iam_role" "hub" {
  name = "hub"

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { AWS = "arn:aws:iam::123456789012:root" } }]
  })
}

resource "aws_iam_role" "oncall" {
  name = "shop-oncall"

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { AWS = aws_iam_role.hub.arn } }]
  })
}

resource "aws_eks_access_entry" "oncall" {
  cluster_name  = aws_eks_cluster.main.name
  principal_arn = aws_iam_role.oncall.arn
}

resource "aws_eks_access_policy_association" "oncall" {
  cluster_name  = aws_eks_cluster.main.name
  principal_arn = aws_eks_access_entry.oncall.principal_arn
  policy_arn    = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy"

  access_scope {
    type = "cluster"
  }
}
