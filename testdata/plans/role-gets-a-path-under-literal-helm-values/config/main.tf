data "aws_iam_policy_document" "dns" {
  statement {
    actions = ["sts:AssumeRoleWithWebIdentity"]

    principals {
      type        = "Federated"
      identifiers = [aws_iam_openid_connect_provider.main.arn]
    }

    condition {
      test     = "StringEquals"
      variable = "${trimprefix(aws_eks_cluster.main.identity[0].oidc[0].issuer, "https://")}:sub"
      values   = ["system:serviceaccount:default:dns"]
    }
  }
}

resource "aws_iam_role" "dns" {
  name               = "shop-dns"
  path               = "/pods/"
  assume_role_policy = data.aws_iam_policy_document.dns.json
}

resource "helm_release" "dns" {
  name  = "dns"
  chart = "${path.module}/charts/app"

  values = [<<-YAML
  serviceAccount:
    name: dns
    annotations:
      eks.amazonaws.com/role-arn: arn:aws:iam::123456789012:role/shop-dns
YAML
  ]
}
