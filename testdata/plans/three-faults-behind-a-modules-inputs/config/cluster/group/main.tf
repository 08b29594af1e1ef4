variable "cluster" {}

variable "role" {}

variable "name" {}

variable "unique_name" {}

variable "machine" {}

resource "aws_eks_node_group" "this" {
  cluster_name           = var.cluster
  node_role_arn          = var.role
  node_group_name        = var.unique_name ? null : var.name
  node_group_name_prefix = var.unique_name ? "${var.name}-" : null
  instance_types         = [var.machine]
  subnet_ids             = ["subnet-0d41c7a9e3b5f0001", "subnet-0d41c7a9e3b5f0002"]

  scaling_config {
    min_size     = 1
    desired_size = 2
    max_size     = 3
  }

  lifecycle {
    create_before_destroy = true
  }
}
