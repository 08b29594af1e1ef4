variable "cluster" {
  type = string
}

variable "policy_arns" {
  type = list(string)
}

resource "aws_iam_role" "node" {
  name_prefix         = "${var.cluster}-apps-"
  managed_policy_arns = var.policy_arns

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }]
  })
}

resource "aws_eks_node_group" "apps" {
  cluster_name    = var.cluster
  node_group_name = "apps"
  node_role_arn   = aws_iam_role.node.arn
  subnet_ids      = ["subnet-07c1e5d2", "subnet-09b4f3a8"]

  scaling_config {
    min_size     = 1
    desired_size = 2
    max_size     = 4
  }
}
