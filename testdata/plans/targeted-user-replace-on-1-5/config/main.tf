module "k8s" {
  source = "./modules/control-plane"

  name = "egret"
}

module "break_glass" {
  source = "./modules/grant"

  cluster   = module.k8s.name
  principal = "arn:aws:iam::123456789012:role/break-glass"
}

resource "aws_iam_user" "robot" {
  for_each = toset(["scanner", "syncer"])

  name = each.key
  path = "/robots/"
}

locals {
  robots = { for name, user in aws_iam_user.robot : name => user.arn }
}

module "robot_access" {
  source   = "./modules/grant"
  for_each = local.robots

  cluster   = module.k8s.name
  principal = each.value
  policy    = "View"
}
