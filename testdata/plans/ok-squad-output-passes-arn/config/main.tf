locals {
  clusters = toset(["cobalt", "copper"])
}

module "k8s" {
  source   = "./modules/control-plane"
  for_each = local.clusters

  name = each.key
}

module "break_glass" {
  source   = "./modules/grant"
  for_each = module.k8s

  cluster   = each.value.name
  principal = "arn:aws:iam::123456789012:role/break-glass"
}

module "squad" {
  source = "./modules/squad"

  name = "search"
}

module "squad_access" {
  source   = "./modules/grant"
  for_each = module.k8s

  cluster    = each.value.name
  principal  = module.squad.identity.arn
  policy     = "Edit"
  namespaces = ["search"]
}
