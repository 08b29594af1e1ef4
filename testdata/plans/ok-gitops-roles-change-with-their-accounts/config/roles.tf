# Argo CD makes the service accounts of these roles.
locals {
  issuer = aws_iam_openid_connect_provider.main.url

  roles = {
    added     = { subjects = ["reports:builder"] }
    indexer   = { subjects = ["discovery:indexer"] }
    narrowed  = { subjects = ["batch:nightly"] }
    published = { subjects = ["billing:invoicer"], name = "shop-billing" }
    resizer   = { subjects = ["media:resizer"], name = "shop-media" }
    widened   = { subjects = ["orders:*"], test = "StringLike" }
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

resource "helm_release" "indexer" {
  name             = "indexer"
  namespace        = "discovery"
  create_namespace = true
  chart            = "${path.module}/charts/app"
  values           = [yamlencode({ iamRole = aws_iam_role.app["indexer"].arn })]

  depends_on = [aws_eks_node_group.general]
}

resource "helm_release" "resizer" {
  name             = "resizer"
  namespace        = "media"
  create_namespace = true
  chart            = "${path.module}/charts/app"
  values           = [yamlencode({ iamRole = aws_iam_role.app["resizer"].arn })]

  depends_on = [aws_eks_node_group.general]
}

# The deployment pipeline reads this, and writes it into the annotation.
resource "aws_ssm_parameter" "invoicer_role" {
  name  = "/shop/billing/role"
  type  = "String"
  value = aws_iam_role.app["published"].arn
}
