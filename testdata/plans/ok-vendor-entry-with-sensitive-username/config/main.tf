variable "vendor_username" {
  type      = string
  sensitive = true
}

module "k8s" {
  source = "./modules/control-plane"

  name = "marl"
}

module "break_glass" {
  source = "./modules/grant"

  cluster   = module.k8s.name
  principal = "arn:aws:iam::123456789012:role/break-glass"
}

module "vendor" {
  source = "./modules/role"

  name = "vendor-support"
}

locals {
  vendor = { arn = module.vendor.arn, groups = ["vendor", "system-monitoring"] }
}

resource "aws_eks_access_entry" "vendor" {
  cluster_name      = module.k8s.name
  principal_arn     = local.vendor.arn
  user_name         = var.vendor_username
  kubernetes_groups = local.vendor.groups
}
