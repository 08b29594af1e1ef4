terraform {
  required_providers {
    kubernetes = { source = "hashicorp/kubernetes" }
  }
}

variable "name" {
  type = string
}

variable "mode" {
  type = string
}

variable "admin_arn" {
  type = string
}

variable "user_arn" {
  type = string
}

module "control_plane" {
  source = "../control-plane"

  name          = var.name
  mode          = var.mode
  creator_admin = true
}

module "workers" {
  source = "../workers"

  name = "${var.name}-workers"
}

module "deployer" {
  source = "../role"

  name = "${var.name}-deployer"
  path = "/delivery/"
}

module "support" {
  source = "../role"

  name = "${var.name}-support"
}

locals {
  roles = [
    { rolearn = var.admin_arn, username = "admin:{{SessionName}}", groups = ["system:masters"] },
    { rolearn = replace(module.deployer.arn, "role/delivery/", "role/"), username = "deployer", groups = ["system:masters"] },
    { rolearn = module.support.arn, username = "support:{{SessionName}}", groups = ["support"] },
    { rolearn = module.workers.role_arn, username = "system:node:{{EC2PrivateDNSName}}", groups = ["system:bootstrappers", "system:nodes"] },
  ]
}

module "auth" {
  source = "../auth-map"

  roles = local.roles
  users = [{ userarn = var.user_arn, username = "backup", groups = ["backup-operators"] }]
}

output "name" {
  value = module.control_plane.name
}

output "api" {
  value = module.control_plane.api
}

output "worker_role_arn" {
  value = module.workers.role_arn
}

output "deployer_role_arn" {
  value = module.deployer.arn
}
