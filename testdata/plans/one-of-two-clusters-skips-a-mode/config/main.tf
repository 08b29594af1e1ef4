locals {
  modes = {
    teal  = "API_AND_CONFIG_MAP"
    topaz = "API"
  }
}

module "k8s" {
  source   = "./modules/control-plane"
  for_each = local.modes

  name          = each.key
  mode          = each.value
  creator_admin = true
}
