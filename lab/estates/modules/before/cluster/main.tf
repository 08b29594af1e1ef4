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

module "eks" {
  source  = "terraform-aws-modules/eks/aws"
  version = "21.19.0"

  name                    = "prod"
  kubernetes_version      = "1.34"
  vpc_id                  = local.network.vpc
  subnet_ids              = local.network.subnets
  authentication_mode     = "API"
  endpoint_public_access  = true
  dataplane_wait_duration = "0s"
  create_iam_role         = false
  iam_role_arn            = local.iam.cluster_role
  create_kms_key          = false
  encryption_config       = { provider_key_arn = local.iam.key }

  enable_cluster_creator_admin_permissions = true

  eks_managed_node_groups = {
    general = {
      create_iam_role = false
      iam_role_arn    = local.iam.node_role
      min_size        = 2
      desired_size    = 2
      max_size        = 4
    }
  }
}
