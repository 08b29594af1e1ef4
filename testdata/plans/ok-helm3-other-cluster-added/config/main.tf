module "k8s" {
  source   = "./modules/control-plane"
  for_each = toset(["yarrow", "yew"])

  name          = each.key
  creator_admin = true
}

locals {
  hub = module.k8s["yarrow"]
}

provider "helm" {
  kubernetes = {
    host                   = local.hub.api.host
    cluster_ca_certificate = local.hub.api.ca

    exec = {
      api_version = "client.authentication.k8s.io/v1beta1"
      command     = "aws"
      args        = ["eks", "get-token", "--cluster-name", local.hub.name]
    }
  }
}

resource "helm_release" "banner" {
  name  = "banner"
  chart = "${path.module}/charts/banner"
}
