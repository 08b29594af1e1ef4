variable "cluster" {
  type = string
}

resource "aws_eks_node_group" "this" {
  cluster_name    = var.cluster
  node_group_name = "main"
  node_role_arn   = "arn:aws:iam::123456789012:role/nodes"
  subnet_ids      = ["subnet-0a1b2c3d", "subnet-0e4f5a6b"]

  scaling_config {
    min_size     = 1
    desired_size = 2
    max_size     = 4
  }
}
