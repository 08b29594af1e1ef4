module "k8s" {
  source = "./modules/control-plane"

  name = "garnet"
}

module "break_glass" {
  source = "./modules/grant"

  cluster   = module.k8s.name
  principal = "arn:aws:iam::123456789012:role/break-glass"
}

resource "aws_iam_role" "pool" {
  name_prefix = "garnet-pool-"
  path        = "/"

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }]
  })

  lifecycle {
    create_before_destroy = true
  }
}

locals {
  pool = { role = aws_iam_role.pool.name, arn = aws_iam_role.pool.arn }
}

resource "aws_iam_role_policy_attachment" "pool" {
  for_each = toset(["AmazonEKSWorkerNodePolicy", "AmazonEKS_CNI_Policy", "AmazonEC2ContainerRegistryReadOnly"])

  role       = local.pool.role
  policy_arn = "arn:aws:iam::aws:policy/${each.key}"
}

resource "aws_eks_node_group" "pool" {
  cluster_name           = module.k8s.name
  node_group_name_prefix = "apps-"
  node_role_arn          = local.pool.arn
  subnet_ids             = ["subnet-07c1e5d2", "subnet-09b4f3a8"]

  scaling_config {
    min_size     = 1
    desired_size = 2
    max_size     = 4
  }

  lifecycle {
    create_before_destroy = true
  }
}
