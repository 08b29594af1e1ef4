module "k8s" {
  source = "./modules/control-plane"

  name          = "pumice"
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

  name = "pumice-workers"
}

locals {
  admins = ["arn:aws:iam::123456789012:role/break-glass"]
}

module "auth" {
  source = "./modules/auth-map"

  roles = concat(
    [{ rolearn = module.workers.role_arn, username = "system:node:{{EC2PrivateDNSName}}", groups = ["system:bootstrappers", "system:nodes"] }],
    [for arn in local.admins : { rolearn = arn, username = "admin:{{SessionName}}", groups = ["system:masters"] }],
  )
}
