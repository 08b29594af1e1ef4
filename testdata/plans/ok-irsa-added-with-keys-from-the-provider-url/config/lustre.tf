locals {
  issuer = aws_iam_openid_connect_provider.main.url
}

data "aws_iam_policy_document" "fsx_csi" {
  statement {
    actions = ["sts:AssumeRoleWithWebIdentity"]

    principals {
      type        = "Federated"
      identifiers = [aws_iam_openid_connect_provider.main.arn]
    }

    condition {
      test     = "StringEquals"
      variable = "${local.issuer}:sub"
      values   = ["system:serviceaccount:kube-system:fsx-csi-controller-sa"]
    }
  }
}

resource "aws_iam_role" "fsx_csi" {
  name               = "shop-fsx-csi"
  assume_role_policy = data.aws_iam_policy_document.fsx_csi.json
}

resource "aws_eks_addon" "fsx_csi" {
  cluster_name             = aws_eks_cluster.main.name
  addon_name               = "aws-fsx-csi-driver"
  service_account_role_arn = aws_iam_role.fsx_csi.arn
}
