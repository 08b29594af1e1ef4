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
  tags     = { revision = "1" }

  access_config {
    authentication_mode                         = "API"
    bootstrap_cluster_creator_admin_permissions = true
  }

  vpc_config {
    subnet_ids = ["subnet-0a1b2c3d", "subnet-0e4f5a6b"]
  }
}

resource "aws_eks_cluster" "other" {
  name     = "staging"
  role_arn = "arn:aws:iam::123456789012:role/control-plane"

  access_config {
    authentication_mode                         = "API"
    bootstrap_cluster_creator_admin_permissions = true
  }

  vpc_config {
    subnet_ids = ["subnet-0a1b2c3d", "subnet-0e4f5a6b"]
  }
}

resource "aws_ssm_parameter" "cluster" {
  name           = "/cluster/name"
  type           = "String"
  insecure_value = aws_eks_cluster.this.name
}

module "late" {
  source  = "./late"
  cluster = aws_eks_cluster.this.name

  depends_on = [aws_eks_cluster.this, aws_ssm_parameter.cluster]
}
