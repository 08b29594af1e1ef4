module "k8s" {
  source = "./modules/control-plane"

  name = "holly"
}

module "inspector" {
  source = "./modules/role"

  name = "inspector"
}

locals {
  newcomers = { inspector = module.inspector.arn }
}

module "newcomers" {
  source   = "./modules/grant"
  for_each = local.newcomers

  cluster   = module.k8s.name
  principal = each.value
  policy    = "View"
}

removed {
  from = module.break_glass

  lifecycle {
    destroy = false
  }
}

locals {
  admin  = "arn:aws:iam::123456789012:role/break-glass"
  policy = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy"
}

import {
  to = aws_eks_access_entry.admin
  id = "holly:${local.admin}"
}

import {
  to = aws_eks_access_policy_association.admin
  id = "holly#${local.admin}#${local.policy}"
}

resource "aws_eks_access_entry" "admin" {
  cluster_name  = module.k8s.name
  principal_arn = local.admin
}

resource "aws_eks_access_policy_association" "admin" {
  cluster_name  = module.k8s.name
  principal_arn = aws_eks_access_entry.admin.principal_arn
  policy_arn    = local.policy

  access_scope {
    type = "cluster"
  }
}
