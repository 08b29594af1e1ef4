module "k8s" {
  source = "./modules/control-plane"

  name          = "rowan"
  mode          = "CONFIG_MAP"
  creator_admin = true
}

module "pool" {
  source = "./modules/pool"

  cluster = module.k8s.name
  name    = "apps"
}
