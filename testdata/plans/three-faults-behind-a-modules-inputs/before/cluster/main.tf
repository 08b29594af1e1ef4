variable "name" {}

variable "release" {}

variable "admins" {}

variable "groups" {}

variable "enabled" {
  default = true
}

locals {
  admins = merge({}, var.admins)
}

resource "aws_iam_role" "this" {
  for_each = toset(["eks", "ec2"])

  name = "${var.name}-${each.key}"

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "${each.key}.amazonaws.com" } }]
  })
}

resource "aws_eks_cluster" "this" {
  name     = var.name
  version  = var.release
  role_arn = aws_iam_role.this["eks"].arn

  access_config {
    authentication_mode                         = "API"
    bootstrap_cluster_creator_admin_permissions = true
  }

  vpc_config {
    subnet_ids = ["subnet-0d41c7a9e3b5f0001", "subnet-0d41c7a9e3b5f0002"]
  }
}

resource "aws_eks_access_entry" "admin" {
  for_each = local.admins

  cluster_name      = aws_eks_cluster.this.name
  principal_arn     = each.value.principal_arn
  kubernetes_groups = ["admins"]
}

module "group" {
  source   = "./group"
  for_each = { for key, group in var.groups : key => group if var.enabled }

  cluster     = aws_eks_cluster.this.name
  role        = aws_iam_role.this["ec2"].arn
  name        = each.key
  unique_name = try(each.value.unique_name, true)
  machine     = each.value.machine
}
