module "k8s" {
  source = "./modules/control-plane"

  name          = "sorrel"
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

module "serverless" {
  source = "./modules/serverless"

  cluster   = module.k8s.name
  namespace = "kube-system"
}

locals {
  rows = [
    { rolearn = module.serverless.role_arn, username = "system:node:{{SessionName}}", groups = ["system:bootstrappers", "system:nodes", "system:node-proxier"] },
    { rolearn = "arn:aws:iam::123456789012:role/break-glass", username = "admin:{{SessionName}}", groups = ["system:masters"] },
  ]
}

resource "kubernetes_config_map_v1_data" "auth" {
  force = true

  metadata {
    name      = "aws-auth"
    namespace = "kube-system"
  }

  data = { mapRoles = jsonencode(local.rows) }
}
