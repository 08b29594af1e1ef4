module "k8s" {
  source = "../modules/control-plane"

  name          = "umber"
  mode          = "API"
  creator_admin = true
}

module "workers" {
  source = "../modules/workers"

  name = "umber-workers"
}
