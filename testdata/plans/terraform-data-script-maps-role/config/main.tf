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

module "analyst" {
  source = "./modules/role"

  name = "analyst"
}

module "mapping" {
  source = "./modules/mapping"

  cluster  = module.k8s.name
  role_arn = module.analyst.arn
}
