module "auto_nodes" {
  source = "./modules/role"

  name    = "vetch-nodes"
  service = "ec2"
}

module "control_role" {
  source = "./modules/role"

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
    node_role_arn = module.auto_nodes.arn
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

module "gpu_nodes" {
  source = "./modules/role"

  name    = "vetch-gpu-nodes"
  service = "ec2"
}

locals {
  node_class_roles = { gpu = module.gpu_nodes.arn }
}

resource "aws_eks_access_entry" "node_class" {
  for_each = local.node_class_roles

  cluster_name  = aws_eks_cluster.vetch.id
  principal_arn = each.value
  type          = "EC2"
}

resource "aws_eks_access_policy_association" "node_class" {
  for_each = aws_eks_access_entry.node_class

  cluster_name  = each.value.cluster_name
  principal_arn = each.value.principal_arn
  policy_arn    = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSAutoNodePolicy"

  access_scope {
    type = "cluster"
  }
}
