data "aws_iam_role" "auto_nodes" {
  name = "vetch-auto-nodes"
}

module "control_role" {
  source = "../modules/role"

  name     = "vetch-control"
  service  = "eks"
  policies = ["AmazonEKSClusterPolicy"]
}

resource "aws_eks_cluster" "vetch" {
  name                          = "vetch"
  role_arn                      = module.control_role.arn
  bootstrap_self_managed_addons = false

  compute_config {
    enabled       = true
    node_pools    = ["general-purpose"]
    node_role_arn = data.aws_iam_role.auto_nodes.arn
  }

  kubernetes_network_config {
    elastic_load_balancing {
      enabled = true
    }
  }

  storage_config {
    block_storage {
      enabled = true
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
