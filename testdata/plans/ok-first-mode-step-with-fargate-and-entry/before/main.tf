module "k8s" {
  source = "./modules/control-plane"

  name          = "larkspur"
  mode          = "CONFIG_MAP"
  creator_admin = true
}

module "serverless" {
  source = "./modules/serverless"

  cluster   = module.k8s.name
  namespace = "ingest"
}
