# Argo CD makes the service accounts of these roles.
locals {
  issuer = aws_iam_openid_connect_provider.main.url

  roles = {
    audience  = { subjects = ["mail:sender"] }
    dns       = { subjects = ["kube-system:external-dns"] }
    listed    = { subjects = ["orders:api", "orders:worker"] }
    moved     = { subjects = ["search:indexer"] }
    pattern   = { subjects = ["batch:*"], test = "StringLike" }
    readdress = { subjects = ["media:resizer"] }
    renamed   = { subjects = ["billing:invoicer"] }
    scheme    = { subjects = ["web:front"] }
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
