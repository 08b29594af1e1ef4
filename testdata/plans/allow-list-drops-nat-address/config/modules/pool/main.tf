variable "cluster" {
  type = string
}

variable "name" {
  type = string
}

module "role" {
  source = "../role"

  name     = "${var.cluster}-${var.name}"
  service  = "ec2"
  policies = ["AmazonEKSWorkerNodePolicy", "AmazonEKS_CNI_Policy", "AmazonEC2ContainerRegistryReadOnly"]
}

resource "aws_eks_node_group" "main" {
  cluster_name    = var.cluster
  node_group_name = var.name
  node_role_arn   = module.role.arn
  subnet_ids      = ["subnet-07c1e5d2", "subnet-09b4f3a8"]

  scaling_config {
    min_size     = 1
    desired_size = 2
    max_size     = 4
  }
}

output "role_arn" {
  value = aws_eks_node_group.main.node_role_arn
}
