module "k8s" {
  source = "./modules/control-plane"

  name          = "oleander"
  creator_admin = true
}

data "aws_eks_cluster_auth" "session" {
  name = module.k8s.name
}

locals {
  api = merge(module.k8s.api, { token = data.aws_eks_cluster_auth.session.token })
}

provider "kubernetes" {
  host                   = local.api.host
  cluster_ca_certificate = local.api.ca
  token                  = local.api.token
}

resource "kubernetes_namespace_v1" "team" {
  for_each = toset(["maps", "routing"])

  metadata {
    name = each.key
  }
}
