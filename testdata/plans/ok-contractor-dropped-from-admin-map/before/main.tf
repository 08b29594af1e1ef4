locals {
  deploy_role = "arn:aws:iam::123456789012:role/pipeline"
  admins      = { pipeline = local.deploy_role, contractor = "arn:aws:iam::123456789012:role/contractor" }
}

module "k8s" {
  source = "./modules/control-plane"

  name = "jasper"
}

provider "kubernetes" {
  host                   = module.k8s.api.host
  cluster_ca_certificate = module.k8s.api.ca

  exec {
    api_version = "client.authentication.k8s.io/v1beta1"
    command     = "aws"
    args        = ["eks", "get-token", "--cluster-name", module.k8s.name, "--role-arn", local.deploy_role]
  }
}

module "admins" {
  source   = "./modules/grant"
  for_each = local.admins

  cluster   = module.k8s.name
  principal = each.value
}

resource "kubernetes_namespace_v1" "payments" {
  metadata {
    name = "payments"
  }

  depends_on = [module.admins]
}
