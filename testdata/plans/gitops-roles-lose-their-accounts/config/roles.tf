# Argo CD makes the service accounts of these roles.
locals {
  issuer = aws_iam_openid_connect_provider.main.url

  roles = {
    audience = { subjects = ["mail:sender"], audience = "sts.amazon.com" }
    listed   = { subjects = ["orders:api"] }
    moved    = { subjects = ["discovery:indexer"] }
    pattern  = { subjects = ["jobs:*"], test = "StringLike" }
    resizer  = { subjects = ["media:resizer"] }
    renamed  = { subjects = ["billing:invoicer"], name = "shop-billing" }
    scheme   = { subjects = ["web:front"], scheme = "https://" }
    fresh    = { subjects = ["reports:*"] }
  }
}

data "aws_iam_policy_document" "trust" {
  for_each = local.roles

  statement {
    actions = ["sts:AssumeRoleWithWebIdentity"]

    principals {
      type        = "Federated"
      identifiers = [aws_iam_openid_connect_provider.main.arn]
    }

    condition {
      test     = try(each.value.test, "StringEquals")
      variable = "${try(each.value.scheme, "")}${local.issuer}:sub"
      values   = formatlist("system:serviceaccount:%s", each.value.subjects)
    }

    condition {
      test     = "StringEquals"
      variable = "${local.issuer}:aud"
      values   = [try(each.value.audience, "sts.amazonaws.com")]
    }
  }
}

resource "aws_iam_role" "app" {
  for_each = local.roles

  name               = try(each.value.name, "shop-${each.key}")
  assume_role_policy = data.aws_iam_policy_document.trust[each.key].json
}
