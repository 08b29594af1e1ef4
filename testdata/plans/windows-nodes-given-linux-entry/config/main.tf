module "k8s" {
  source = "./modules/control-plane"

  name          = "kelp"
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

module "windows" {
  source = "./modules/workers"

  name = "kelp-dotnet"
}

module "auth" {
  source = "./modules/auth-map"

  roles = [
    { rolearn = "arn:aws:iam::123456789012:role/break-glass", username = "admin:{{SessionName}}", groups = ["system:masters"] },
    { rolearn = module.windows.role_arn, username = "system:node:{{EC2PrivateDNSName}}", groups = ["system:bootstrappers", "system:nodes", "eks:kube-proxy-windows"] },
  ]
}

locals {
  node_entries = { dotnet = { arn = module.windows.role_arn, type = "EC2_LINUX" } }
}

resource "aws_eks_access_entry" "nodes" {
  for_each = local.node_entries

  cluster_name  = module.k8s.name
  principal_arn = each.value.arn
  type          = each.value.type
}
