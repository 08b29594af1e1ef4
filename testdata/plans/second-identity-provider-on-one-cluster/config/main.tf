module "k8s" {
  source   = "./modules/control-plane"
  for_each = toset(["xenon", "xylem"])

  name          = each.key
  creator_admin = true
}

locals {
  sign_in = {
    staff    = { cluster = "xenon", issuer = "https://staff.example.com" }
    partners = { cluster = "xenon", issuer = "https://partners.example.com" }
  }
}

resource "aws_eks_identity_provider_config" "sign_in" {
  for_each = local.sign_in

  cluster_name = module.k8s[each.value.cluster].name

  oidc {
    identity_provider_config_name = each.key
    client_id                     = "kubernetes"
    issuer_url                    = each.value.issuer
  }
}
