module "k8s" {
  source = "./modules/control-plane"

  name          = "larkspur"
  mode          = "API_AND_CONFIG_MAP"
  creator_admin = true
}

module "serverless" {
  source = "./modules/serverless"

  cluster   = module.k8s.name
  namespace = "ingest"
}

module "steward" {
  source = "./modules/role"

  name = "steward"
}

module "steward_access" {
  source = "./modules/grant"

  cluster   = module.k8s.name
  principal = module.steward.arn
}
