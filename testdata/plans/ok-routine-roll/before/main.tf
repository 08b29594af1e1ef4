terraform {
  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = "~> 6.0"
    }
    kubernetes = {
      source  = "hashicorp/kubernetes"
      version = "~> 3.0"
    }
  }
}

provider "aws" {
  region = "us-east-1"
}

provider "kubernetes" {
  host                   = aws_eks_cluster.ledger.endpoint
  cluster_ca_certificate = base64decode(aws_eks_cluster.ledger.certificate_authority[0].data)

  exec {
    api_version = "client.authentication.k8s.io/v1beta1"
    command     = "aws"
    args        = ["eks", "get-token", "--cluster-name", aws_eks_cluster.ledger.name]
  }
}

resource "aws_vpc" "main" {
  cidr_block           = "10.60.0.0/16"
  enable_dns_hostnames = true
}

resource "aws_subnet" "private" {
  for_each = { a = "10.60.0.0/20", b = "10.60.16.0/20" }

  vpc_id            = aws_vpc.main.id
  cidr_block        = each.value
  availability_zone = "us-east-1${each.key}"
  tags              = { Name = "private-${each.key}", "kubernetes.io/role/internal-elb" = "1" }
}

resource "aws_iam_role" "cluster" {
  name = "ledger-cluster"

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "eks.amazonaws.com" } }]
  })

  managed_policy_arns = [
    "arn:aws:iam::aws:policy/AmazonEKSClusterPolicy",
  ]
}

resource "aws_iam_role" "nodes" {
  name = "ledger-nodes"

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }]
  })

  managed_policy_arns = [
    "arn:aws:iam::aws:policy/AmazonEKSWorkerNodePolicy",
    "arn:aws:iam::aws:policy/AmazonEKS_CNI_Policy",
    "arn:aws:iam::aws:policy/AmazonEC2ContainerRegistryReadOnly",
  ]
}

resource "aws_eks_cluster" "ledger" {
  name     = "ledger"
  version  = "1.33"
  role_arn = aws_iam_role.cluster.arn

  access_config {
    authentication_mode                         = "API"
    bootstrap_cluster_creator_admin_permissions = true
  }

  vpc_config {
    subnet_ids              = [aws_subnet.private["a"].id, aws_subnet.private["b"].id]
    endpoint_private_access = true
  }
}

resource "aws_launch_template" "nodes" {
  name = "ledger-nodes"

  tag_specifications {
    resource_type = "instance"
    tags          = { team = "core" }
  }
}

resource "aws_eks_node_group" "general" {
  cluster_name    = aws_eks_cluster.ledger.name
  node_group_name = "general"
  node_role_arn   = aws_iam_role.nodes.arn
  subnet_ids      = [aws_subnet.private["a"].id, aws_subnet.private["b"].id]

  scaling_config {
    min_size     = 2
    desired_size = 40
    max_size     = 50
  }

  launch_template {
    id      = aws_launch_template.nodes.id
    version = aws_launch_template.nodes.latest_version
  }

  update_config {
    max_unavailable_percentage = 25
  }
}

resource "aws_eks_node_group" "pinned" {
  cluster_name    = aws_eks_cluster.ledger.name
  node_group_name = "pinned"
  node_role_arn   = aws_iam_role.nodes.arn
  subnet_ids      = [aws_subnet.private["a"].id, aws_subnet.private["b"].id]

  scaling_config {
    min_size     = 2
    desired_size = 3
    max_size     = 50
  }

  launch_template {
    id      = aws_launch_template.nodes.id
    version = 1
  }
}

resource "aws_launch_template" "workers" {
  name = "ledger-workers"

  image_id      = data.aws_ami.workers.id
  instance_type = "m6i.large"

  tag_specifications {
    resource_type = "instance"
    tags          = { team = "core" }
  }
}

data "aws_ami" "workers" {
  most_recent = true
  owners      = ["amazon"]
}

resource "aws_autoscaling_group" "refreshed" {
  name                      = "ledger-refreshed"
  min_size                  = 0
  desired_capacity          = 4
  max_size                  = 6
  vpc_zone_identifier       = [aws_subnet.private["a"].id, aws_subnet.private["b"].id]
  wait_for_capacity_timeout = "0"

  launch_template {
    id      = aws_launch_template.workers.id
    version = aws_launch_template.workers.latest_version
  }

  instance_refresh {
    strategy = "Rolling"

    preferences {
      min_healthy_percentage = 50
    }
  }

  tag {
    key                 = "kubernetes.io/cluster/ledger"
    value               = "owned"
    propagate_at_launch = true
  }
}

resource "aws_autoscaling_group" "lazy" {
  name                      = "ledger-lazy"
  min_size                  = 0
  desired_capacity          = 4
  max_size                  = 6
  vpc_zone_identifier       = [aws_subnet.private["a"].id, aws_subnet.private["b"].id]
  wait_for_capacity_timeout = "0"

  launch_template {
    id      = aws_launch_template.workers.id
    version = "$Latest"
  }

  tag {
    key                 = "kubernetes.io/cluster/ledger"
    value               = "owned"
    propagate_at_launch = true
  }
}

resource "aws_eks_addon" "coredns" {
  cluster_name  = aws_eks_cluster.ledger.name
  addon_name    = "coredns"
  addon_version = "v1.12.1-eksbuild.2"

  depends_on = [aws_eks_node_group.general]
}

resource "kubernetes_deployment_v1" "queue" {
  wait_for_rollout = false

  metadata {
    name = "queue"
  }

  spec {
    replicas = 2

    selector {
      match_labels = { app = "queue" }
    }

    template {
      metadata {
        labels = { app = "queue" }
      }

      spec {
        container {
          name  = "queue"
          image = "queue:1"
        }
      }
    }
  }
}

resource "kubernetes_pod_disruption_budget_v1" "queue" {
  metadata {
    name = "queue"
  }

  spec {
    min_available = 1

    selector {
      match_labels = { app = "queue" }
    }
  }
}
