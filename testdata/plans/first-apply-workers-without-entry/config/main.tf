terraform {
  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = "~> 6.0"
    }
  }
}

provider "aws" {
  region = "us-east-1"
}

resource "aws_iam_role" "shop_control" {
  name = "shop-control"

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "eks.amazonaws.com" } }]
  })
}

resource "aws_eks_cluster" "shop" {
  name     = "shop"
  role_arn = aws_iam_role.shop_control.arn

  vpc_config {
    subnet_ids = ["subnet-0a1b2c3d", "subnet-0e4f5a6b"]
  }

  access_config {
    authentication_mode                         = "API"
    bootstrap_cluster_creator_admin_permissions = false
  }
}

resource "aws_eks_access_entry" "glass" {
  cluster_name  = aws_eks_cluster.shop.name
  principal_arn = "arn:aws:iam::123456789012:role/break-glass"
}

resource "aws_eks_access_policy_association" "glass" {
  cluster_name  = aws_eks_cluster.shop.name
  principal_arn = aws_eks_access_entry.glass.principal_arn
  policy_arn    = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy"

  access_scope {
    type = "cluster"
  }
}

resource "aws_iam_role" "worker" {
  name = "shop-worker"

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }]
  })
}

resource "aws_iam_role_policy_attachment" "worker" {
  for_each = toset(["AmazonEKSWorkerNodePolicy", "AmazonEKS_CNI_Policy", "AmazonEC2ContainerRegistryReadOnly"])

  role       = aws_iam_role.worker.name
  policy_arn = "arn:aws:iam::aws:policy/${each.key}"
}

resource "aws_iam_instance_profile" "worker" {
  name = "shop-worker"
  role = aws_iam_role.worker.name
}

resource "aws_launch_template" "worker" {
  name          = "shop-worker"
  image_id      = "ami-12c6146b"
  instance_type = "m6i.large"

  iam_instance_profile {
    arn = aws_iam_instance_profile.worker.arn
  }
}

locals {
  cluster_tag = "kubernetes.io/cluster/${aws_eks_cluster.shop.id}"
}

resource "aws_autoscaling_group" "worker" {
  name                      = "shop-worker"
  min_size                  = 2
  max_size                  = 6
  availability_zones        = ["us-east-1a", "us-east-1b"]
  wait_for_capacity_timeout = "0"

  launch_template {
    id      = aws_launch_template.worker.id
    version = "$Latest"
  }

  tag {
    key                 = local.cluster_tag
    value               = "owned"
    propagate_at_launch = true
  }
}
