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

data "aws_caller_identity" "me" {}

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

provider "kubernetes" {
  host                   = aws_eks_cluster.shop.endpoint
  cluster_ca_certificate = base64decode(aws_eks_cluster.shop.certificate_authority[0].data)

  exec {
    api_version = "client.authentication.k8s.io/v1beta1"
    command     = "aws"
    args        = ["eks", "get-token", "--cluster-name", aws_eks_cluster.shop.name]
    env         = { AWS_STS_REGIONAL_ENDPOINTS = "regional" }
  }
}

resource "kubernetes_namespace_v1" "billing" {
  metadata {
    name = "billing"
  }
}
