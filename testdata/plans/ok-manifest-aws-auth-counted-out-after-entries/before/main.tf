module "k8s" {
  source = "./modules/control-plane"

  name          = "osier"
  mode          = "API_AND_CONFIG_MAP"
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

  name = "osier-workers"
}

module "oncall" {
  source = "./modules/role"

  name = "pager-duty"
}

locals {
  rows = [
    { rolearn = module.oncall.arn, username = "admin:{{SessionName}}", groups = ["system:masters"] },
    { rolearn = module.workers.role_arn, username = "system:node:{{EC2PrivateDNSName}}", groups = ["system:bootstrappers", "system:nodes"] },
  ]
}

resource "kubernetes_manifest" "auth" {
  count = var.legacy_auth ? 1 : 0

  manifest = {
    apiVersion = "v1"
    kind       = "ConfigMap"
    metadata   = { name = "aws-auth", namespace = "kube-system" }
    data       = { mapRoles = jsonencode(local.rows) }
  }
}

variable "legacy_auth" {
  type    = bool
  default = true
}

module "oncall_access" {
  source = "./modules/grant"

  cluster   = module.k8s.name
  principal = module.oncall.arn
}

resource "aws_eks_access_entry" "workers" {
  cluster_name  = module.k8s.name
  principal_arn = module.workers.role_arn
  type          = "EC2_LINUX"
}
