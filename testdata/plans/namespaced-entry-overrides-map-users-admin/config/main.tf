module "k8s" {
  source = "./modules/control-plane"

  name          = "nettle"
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

resource "aws_iam_user" "person" {
  for_each = toset(["imani", "tomas"])

  name = each.key
}

locals {
  people = { for name, user in aws_iam_user.person : name => user.arn }
}

module "auth" {
  source = "./modules/auth-map"

  roles = []
  users = [for name, arn in local.people : { userarn = arn, username = name, groups = ["system:masters"] }]
}

module "migrated" {
  source = "./modules/grant"

  cluster    = module.k8s.name
  principal  = local.people["tomas"]
  namespaces = ["tools"]
}
