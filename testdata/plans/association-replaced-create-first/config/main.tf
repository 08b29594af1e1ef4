module "k8s" {
  source = "./modules/control-plane"

  name = "fennel"
}

module "break_glass" {
  source = "./modules/grant"

  cluster   = module.k8s.name
  principal = "arn:aws:iam::123456789012:role/break-glass"
}

locals {
  tenants = { billing = ["billing", "invoices"], catalog = ["catalog"], returns = ["returns"] }
}

module "tenant" {
  source   = "./modules/tenant"
  for_each = local.tenants

  cluster    = module.k8s.name
  name       = each.key
  namespaces = each.value
}
