variable "mode" {
  type    = string
  default = "CONFIG_MAP"
}

module "k8s" {
  source = "./modules/control-plane"

  name          = "alder"
  mode          = var.mode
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

module "deployer" {
  source = "./modules/role"

  name = "alder-deployer"
  path = "/delivery/"
}

module "support" {
  source = "./modules/role"

  name = "alder-support"
}

module "workers" {
  source = "./modules/workers"

  name = "alder-workers"
}

module "pool" {
  source = "./modules/pool"

  cluster = module.k8s.name
  name    = "apps"
}

module "serverless" {
  source = "./modules/serverless"

  cluster   = module.k8s.name
  namespace = "jobs"
}

locals {
  roles = [
    { rolearn = aws_iam_role.fleet_admin.arn, username = "admin:{{SessionName}}", groups = ["system:masters"] },
    { rolearn = replace(module.deployer.arn, "role/delivery/", "role/"), username = "deployer", groups = ["system:masters"] },
    { rolearn = module.support.arn, username = "support:{{SessionName}}", groups = ["support"] },
    { rolearn = module.workers.role_arn, username = "system:node:{{EC2PrivateDNSName}}", groups = ["system:bootstrappers", "system:nodes"] },
    { rolearn = module.pool.role_arn, username = "system:node:{{EC2PrivateDNSName}}", groups = ["system:bootstrappers", "system:nodes"] },
    { rolearn = module.serverless.role_arn, username = "system:node:{{SessionName}}", groups = ["system:bootstrappers", "system:nodes", "system:node-proxier"] },
  ]
}

resource "kubernetes_config_map_v1_data" "auth" {
  force = true

  metadata {
    name      = "aws-auth"
    namespace = "kube-system"
  }

  data = {
    mapRoles = yamlencode(local.roles)
    mapUsers = yamlencode([{ userarn = aws_iam_user.backup.arn, username = "backup", groups = ["backup-operators"] }])
  }
}

output "cluster_name" {
  value = module.k8s.name
}
