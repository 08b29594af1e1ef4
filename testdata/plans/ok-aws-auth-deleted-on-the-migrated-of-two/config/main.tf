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

resource "aws_iam_role" "blue_control" {
  name = "blue-control"

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "eks.amazonaws.com" } }]
  })
}

resource "aws_eks_cluster" "blue" {
  name     = "blue"
  role_arn = aws_iam_role.blue_control.arn

  vpc_config {
    subnet_ids = ["subnet-0a1b2c3d", "subnet-0e4f5a6b"]
  }

  access_config {
    authentication_mode                         = "API_AND_CONFIG_MAP"
    bootstrap_cluster_creator_admin_permissions = true
  }
}

resource "aws_iam_role" "green_control" {
  name = "green-control"

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "eks.amazonaws.com" } }]
  })
}

resource "aws_eks_cluster" "green" {
  name     = "green"
  role_arn = aws_iam_role.green_control.arn

  vpc_config {
    subnet_ids = ["subnet-0a1b2c3d", "subnet-0e4f5a6b"]
  }

  access_config {
    authentication_mode                         = "API_AND_CONFIG_MAP"
    bootstrap_cluster_creator_admin_permissions = true
  }
}

resource "aws_eks_access_entry" "ops" {
  cluster_name  = aws_eks_cluster.green.name
  principal_arn = "arn:aws:iam::123456789012:role/ops"
}

resource "aws_eks_access_policy_association" "ops" {
  cluster_name  = aws_eks_cluster.green.name
  principal_arn = aws_eks_access_entry.ops.principal_arn
  policy_arn    = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy"

  access_scope {
    type = "cluster"
  }
}

locals {
  clusters = { blue = aws_eks_cluster.blue, green = aws_eks_cluster.green }
}

provider "kubernetes" {
  alias = "blue"

  host                   = local.clusters.blue.endpoint
  cluster_ca_certificate = base64decode(local.clusters.blue.certificate_authority[0].data)

  exec {
    api_version = "client.authentication.k8s.io/v1beta1"
    command     = "aws"
    args        = ["eks", "get-token", "--cluster-name", local.clusters.blue.name]
  }
}

provider "kubernetes" {
  alias = "green"

  host                   = local.clusters.green.endpoint
  cluster_ca_certificate = base64decode(local.clusters.green.certificate_authority[0].data)

  exec {
    api_version = "client.authentication.k8s.io/v1beta1"
    command     = "aws"
    args        = ["eks", "get-token", "--cluster-name", local.clusters.green.name]
  }
}

resource "kubernetes_config_map_v1" "blue" {
  provider = kubernetes.blue

  metadata {
    name      = "aws-auth"
    namespace = "kube-system"
  }

  data = {
    mapRoles = yamlencode([
      { rolearn = "arn:aws:iam::123456789012:role/ops", username = "ops", groups = ["system:masters"] },
    ])
  }
}
