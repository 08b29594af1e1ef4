locals {
  keys_enabled = { secrets = false, exports = true }
}

module "key" {
  source   = "./modules/key"
  for_each = local.keys_enabled

  purpose = each.key
  enabled = each.value
}

module "control_role" {
  source = "./modules/role"

  name     = "willow-control"
  service  = "eks"
  policies = ["AmazonEKSClusterPolicy"]
}

resource "aws_eks_cluster" "willow" {
  name     = "willow"
  role_arn = module.control_role.arn

  encryption_config {
    resources = ["secrets"]

    provider {
      key_arn = module.key["secrets"].arn
    }
  }

  access_config {
    authentication_mode                         = "API"
    bootstrap_cluster_creator_admin_permissions = true
  }

  vpc_config {
    subnet_ids = ["subnet-07c1e5d2", "subnet-09b4f3a8"]
  }
}
