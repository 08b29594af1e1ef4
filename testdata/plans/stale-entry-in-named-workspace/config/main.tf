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

resource "aws_eks_cluster" "this" {
  name     = "shop-${terraform.workspace}"
  role_arn = "arn:aws:iam::123456789012:role/control-plane"
  tags     = { revision = "2" }

  access_config {
    authentication_mode                         = "API"
    bootstrap_cluster_creator_admin_permissions = true
  }

  vpc_config {
    subnet_ids = ["subnet-0a1b2c3d", "subnet-0e4f5a6b"]
  }
}

data "aws_caller_identity" "current" {
  depends_on = [aws_eks_cluster.this]
}

resource "aws_iam_role" "operators" {
  name = "ops-${terraform.workspace}-${data.aws_caller_identity.current.account_id}"

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { AWS = "arn:aws:iam::123456789012:root" } }]
  })
}

resource "aws_eks_access_entry" "ops" {
  cluster_name      = aws_eks_cluster.this.name
  principal_arn     = "arn:aws:iam::123456789012:role/ops-staging-123456789012"
  kubernetes_groups = ["operators"]

  depends_on = [aws_iam_role.operators]
}
