module "k8s" {
  source = "./modules/control-plane"

  name = "lichen"
}

locals {
  personas = { operator = "ClusterAdmin", developer = "Edit", auditor = "View" }

  role_arns = { for name, role in aws_iam_role.persona : name => role.arn }
  entries = merge(
    { for name, policy in local.personas : name => { arn = local.role_arns[name], policy = policy } },
    { compliance = { arn = local.role_arns["auditor"], policy = "AdminView" } },
  )
}

resource "aws_iam_role" "persona" {
  for_each = local.personas

  name = "lichen-${each.key}"
  path = "/people/"

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { AWS = "123456789012" } }]
  })
}

module "pool" {
  source = "./modules/pool"

  cluster = module.k8s.name
  name    = "apps"
}

module "entry" {
  source   = "./modules/grant"
  for_each = local.entries

  cluster   = module.k8s.name
  principal = each.value.arn
  policy    = each.value.policy
}
