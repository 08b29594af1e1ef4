data "aws_iam_policy_document" "jobs" {
  statement {
    actions = ["sts:AssumeRoleWithWebIdentity"]

    principals {
      type        = "Federated"
      identifiers = [aws_iam_openid_connect_provider.main.arn]
    }

    condition {
      test     = "StringEquals"
      variable = "${trimprefix(aws_eks_cluster.main.identity[0].oidc[0].issuer, "https://")}:sub"
      values   = ["system:serviceaccount:default:mailer", "system:serviceaccount:default:reports"]
    }
  }

  statement {
    effect  = "Deny"
    actions = ["sts:AssumeRoleWithWebIdentity"]

    principals {
      type        = "*"
      identifiers = ["*"]
    }

    condition {
      test     = "StringLike"
      variable = "${aws_iam_openid_connect_provider.main.url}:sub"
      values   = ["system:serviceaccount:*:rep*"]
    }
  }
}

resource "aws_iam_role" "jobs" {
  name               = "shop-jobs"
  assume_role_policy = data.aws_iam_policy_document.jobs.json
}

resource "kubernetes_service_account_v1" "mailer" {
  metadata {
    name        = "mailer"
    namespace   = "default"
    annotations = { "eks.amazonaws.com/role-arn" = aws_iam_role.jobs.arn }
  }
}

resource "kubernetes_service_account_v1" "reports" {
  metadata {
    name        = "reports"
    namespace   = "default"
    annotations = { "eks.amazonaws.com/role-arn" = aws_iam_role.jobs.arn }
  }
}
