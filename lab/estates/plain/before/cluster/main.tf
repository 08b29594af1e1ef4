provider "aws" {
  region = "us-east-1"
}

data "terraform_remote_state" "network" {
  backend = "local"
  config  = { path = "../network/terraform.tfstate" }
}

data "terraform_remote_state" "iam" {
  backend = "local"
  config  = { path = "../iam/terraform.tfstate" }
}

locals {
  network = data.terraform_remote_state.network.outputs
  iam     = data.terraform_remote_state.iam.outputs
}

resource "aws_eks_cluster" "prod" {
  name     = "prod"
  version  = "1.34"
  role_arn = local.iam.cluster_role

  access_config {
    authentication_mode                         = "API"
    bootstrap_cluster_creator_admin_permissions = true
  }
  vpc_config {
    subnet_ids = local.network.subnets
  }
  encryption_config {
    resources = ["secrets"]
    provider {
      key_arn = local.iam.key
    }
  }
}

resource "aws_iam_openid_connect_provider" "prod" {
  url            = aws_eks_cluster.prod.identity[0].oidc[0].issuer
  client_id_list = ["sts.amazonaws.com"]
}

resource "aws_eks_node_group" "general" {
  cluster_name    = aws_eks_cluster.prod.name
  node_group_name = "general"
  node_role_arn   = local.iam.node_role
  subnet_ids      = local.network.subnets

  scaling_config {
    min_size     = 2
    desired_size = 2
    max_size     = 4
  }
}
