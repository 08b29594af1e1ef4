locals {
  apps   = { mailer = "mailer", reports = "reports", search = "search" }
  issuer = replace(aws_iam_openid_connect_provider.main.url, "https://", "")
}

resource "aws_iam_role" "app" {
  for_each = local.apps

  name = "shop-${each.key}"
  assume_role_policy = templatefile("${path.module}/trust.json.tftpl", {
    provider = aws_iam_openid_connect_provider.main.arn
    issuer   = local.issuer
    account  = each.key
  })
}

resource "kubernetes_service_account" "app" {
  for_each = local.apps

  metadata {
    name        = each.value
    annotations = { "eks.amazonaws.com/role-arn" = aws_iam_role.app[each.key].arn }
  }
}
