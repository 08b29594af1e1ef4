variable "mode" {
  type    = string
  default = "API"
}

resource "aws_iam_role" "fleet_admin" {
  name = "fleet-admin"

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { AWS = "123456789012" } }]
  })
}

resource "aws_iam_user" "backup" {
  name = "backup-agent"
}

module "juniper" {
  source    = "./modules/site"
  providers = { kubernetes = kubernetes.juniper }

  name      = "juniper"
  mode      = var.mode
  admin_arn = aws_iam_role.fleet_admin.arn
  user_arn  = aws_iam_user.backup.arn
}

provider "kubernetes" {
  alias                  = "juniper"
  host                   = module.juniper.api.host
  cluster_ca_certificate = module.juniper.api.ca

  exec {
    api_version = "client.authentication.k8s.io/v1beta1"
    command     = "aws"
    args        = ["eks", "get-token", "--cluster-name", module.juniper.name]
  }
}

module "larch" {
  source    = "./modules/site"
  providers = { kubernetes = kubernetes.larch }

  name      = "larch"
  mode      = var.mode
  admin_arn = aws_iam_role.fleet_admin.arn
  user_arn  = aws_iam_user.backup.arn
}

provider "kubernetes" {
  alias                  = "larch"
  host                   = module.larch.api.host
  cluster_ca_certificate = module.larch.api.ca

  exec {
    api_version = "client.authentication.k8s.io/v1beta1"
    command     = "aws"
    args        = ["eks", "get-token", "--cluster-name", module.larch.name]
  }
}

output "cluster_names" {
  value = [module.juniper.name, module.larch.name]
}

output "worker_role_arns" {
  value = { juniper = module.juniper.worker_role_arn, larch = module.larch.worker_role_arn }
}
