locals {
  modes = {
    teal  = "CONFIG_MAP"
    topaz = "CONFIG_MAP"
  }
}

module "k8s" {
  source   = "./modules/control-plane"
  for_each = local.modes

  name          = each.key
  mode          = each.value
  creator_admin = true
}
