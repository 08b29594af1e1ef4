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
  name     = "prod"
  role_arn = "arn:aws:iam::123456789012:role/control-plane"

  access_config {
    authentication_mode                         = "API"
    bootstrap_cluster_creator_admin_permissions = true
  }

  vpc_config {
    subnet_ids = ["subnet-0a1b2c3d", "subnet-0e4f5a6b"]
  }
}

resource "aws_ssm_parameter" "vendor" {
  name           = "/vendor/role"
  type           = "String"
  insecure_value = "arn:aws:iam::123456789012:role/vendor"
}

data "aws_ssm_parameter" "vendor" {
  name = aws_ssm_parameter.vendor.name
}

locals {
  vendor = data.aws_ssm_parameter.vendor.insecure_value
}

resource "aws_iam_role" "reporting" {
  name = "reporting"

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { AWS = "arn:aws:iam::123456789012:root" } }]
  })
}

resource "aws_eks_access_entry" "reporting" {
  cluster_name      = aws_eks_cluster.this.name
  principal_arn     = aws_iam_role.reporting.arn
  kubernetes_groups = ["operators"]
}

resource "aws_eks_access_entry" "vendor" {
  cluster_name      = aws_eks_cluster.this.name
  principal_arn     = local.vendor
  kubernetes_groups = ["operators"]
}
