variable "partner_username" {
  type      = string
  sensitive = true
}

module "k8s" {
  source = "./modules/control-plane"

  name          = "quince"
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

module "fleet" {
  source   = "./modules/workers"
  for_each = toset(["arm", "gpu"])

  name = "quince-${each.key}"
}

locals {
  mapped_fleets = ["arm"]
  partner       = { rolearn = "arn:aws:iam::123456789012:role/partner", username = var.partner_username, groups = ["partners", "readers"] }
}

module "auth" {
  source = "./modules/auth-map"

  roles = concat(
    [local.partner, { rolearn = "arn:aws:iam::123456789012:role/break-glass", username = "admin:{{SessionName}}", groups = ["system:masters"] }],
    [for name in local.mapped_fleets : { rolearn = module.fleet[name].role_arn, username = "system:node:{{EC2PrivateDNSName}}", groups = ["system:bootstrappers", "system:nodes"] }],
  )
}
