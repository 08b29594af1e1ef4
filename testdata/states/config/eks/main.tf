terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 6.0" }
  }
}

provider "aws" {
  region = "us-east-1"
}

resource "aws_iam_role" "cluster" {
  name = "shop-cluster"

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "eks.amazonaws.com" } }]
  })
}

resource "aws_eks_cluster" "main" {
  name     = "shop"
  version  = "1.33"
  role_arn = aws_iam_role.cluster.arn

  access_config {
    authentication_mode                         = "API_AND_CONFIG_MAP"
    bootstrap_cluster_creator_admin_permissions = true
  }

  vpc_config {
    subnet_ids = ["subnet-0aa11bb22cc330001", "subnet-0aa11bb22cc330002"]
  }
}

resource "aws_iam_openid_connect_provider" "main" {
  url             = aws_eks_cluster.main.identity[0].oidc[0].issuer
  client_id_list  = ["sts.amazonaws.com"]
  thumbprint_list = ["9e99a48a9960b14926bb7f3b02e22da2b0ab7280"]
}

module "access" {
  source   = "./access"
  for_each = toset(["ops", "audit"])

  cluster = aws_eks_cluster.main.name
  role    = { ops = "ops", audit = sensitive("quiet-auditor") }[each.key]
  group   = each.key
}

# Stands in for the inputs that Terragrunt passes from one unit to the next, of which a state keeps no trace.
resource "local_file" "inputs" {
  filename = "${path.module}/../inputs.json"
  content  = jsonencode({ host = aws_eks_cluster.main.endpoint, ca = aws_eks_cluster.main.certificate_authority[0].data })
}

output "cluster_endpoint" {
  value = aws_eks_cluster.main.endpoint
}

output "cluster_ca" {
  value = aws_eks_cluster.main.certificate_authority[0].data
}

output "deploy_token" {
  value     = "made-up-Output-T0ken"
  sensitive = true
}
