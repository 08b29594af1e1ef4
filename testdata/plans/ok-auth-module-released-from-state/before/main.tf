module "k8s" {
  source = "./modules/control-plane"

  name          = "mallow"
  mode          = "CONFIG_MAP"
  creator_admin = true
}

provider "kubernetes" {
  host                   = module.k8s.api.host
  cluster_ca_certificate = module.k8s.api.ca

  exec {
    api_version = "client.authentication.k8s.io/v1beta1"
    command     = "aws"
    args        = ["eks", "get-token", "--cluster-name", module.k8s.name]
  }
}

module "workers" {
  source = "./modules/workers"

  name = "mallow-workers"
}

module "auth" {
  source = "./modules/auth-map"

  roles = [{ rolearn = module.workers.role_arn, username = "system:node:{{EC2PrivateDNSName}}", groups = ["system:bootstrappers", "system:nodes"] }]
}
