terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 6.0" }
  }
}

provider "aws" {
  region = "us-east-1"
}

resource "aws_iam_role" "oncall" {
  name = "oncall"

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { AWS = "arn:aws:iam::123456789012:root" } }]
  })
}

module "cluster" {
  source = "./cluster"

  name    = "harbour"
  release = "1.34"

  admins = {
    oncall = { principal_arn = "arn:aws:iam::123456789012:role/oncall" }
  }

  groups = {
    apps = {
      unique_name = false
      machine     = "m7i.large"
    }
    batch = {
      machine = "c6i.large"
    }
  }
}
