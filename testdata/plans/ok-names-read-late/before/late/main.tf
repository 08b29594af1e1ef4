variable "cluster" {
  type = string
}

data "aws_caller_identity" "current" {}

data "aws_iam_role" "nodes" {
  name = "nodes"
}

data "aws_ssm_parameter" "cluster" {
  name = "/cluster/name"
}

resource "aws_iam_role" "ops" {
  name = "ops-${data.aws_caller_identity.current.account_id}"

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { AWS = "arn:aws:iam::123456789012:root" } }]
  })
}

resource "aws_eks_node_group" "main" {
  cluster_name    = var.cluster
  node_group_name = "main"
  node_role_arn   = data.aws_iam_role.nodes.arn
  subnet_ids      = ["subnet-0a1b2c3d", "subnet-0e4f5a6b"]

  scaling_config {
    min_size     = 1
    desired_size = 2
    max_size     = 4
  }
}

resource "aws_iam_role_policy_attachment" "audit" {
  role       = data.aws_iam_role.nodes.id
  policy_arn = "arn:aws:iam::aws:policy/SecurityAudit"
}

resource "aws_eks_access_entry" "ops" {
  cluster_name      = data.aws_ssm_parameter.cluster.insecure_value
  principal_arn     = aws_iam_role.ops.arn
  kubernetes_groups = ["operators"]
}
