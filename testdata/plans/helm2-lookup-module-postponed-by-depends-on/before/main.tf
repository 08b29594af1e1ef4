module "k8s" {
  source = "./modules/control-plane"

  name          = "yarrow"
  creator_admin = true
  release       = "1.32"
}

module "lookup" {
  source = "./modules/lookup"

  name = "yarrow"

  depends_on = [module.k8s]
}

provider "helm" {
  kubernetes {
    host                   = module.lookup.host
    cluster_ca_certificate = module.lookup.ca

    exec {
      api_version = "client.authentication.k8s.io/v1beta1"
      command     = "aws"
      args        = ["eks", "get-token", "--cluster-name", "yarrow"]
    }
  }
}

resource "helm_release" "banner" {
  name  = "banner"
  chart = "${path.module}/charts/banner"
}
