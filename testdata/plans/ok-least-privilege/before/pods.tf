locals {
  pods = {
    api        = ["payments", "api"]
    export     = ["reports", "export"]
    autoscaler = ["kube-system", "cluster-autoscaler"]
    ebs        = ["kube-system", "ebs-csi-controller-sa"]
  }
}

resource "aws_iam_role" "pod" {
  for_each = local.pods

  name = each.key

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = ["sts:AssumeRole", "sts:TagSession"], Principal = { Service = "pods.eks.amazonaws.com" } }]
  })
}

resource "aws_eks_pod_identity_association" "pod" {
  for_each = local.pods

  cluster_name    = aws_eks_cluster.main.name
  namespace       = each.value[0]
  service_account = each.value[1]
  role_arn        = aws_iam_role.pod[each.key].arn
}

data "aws_iam_policy_document" "api" {
  statement {
    actions   = ["s3:ListBucket"]
    resources = ["arn:aws:s3:::orders"]
  }

  statement {
    sid       = "Orders"
    actions   = ["s3:GetObject", "s3:PutObject"]
    resources = ["arn:aws:s3:::orders/*"]
  }
}

resource "aws_iam_policy" "api" {
  name   = "api"
  policy = data.aws_iam_policy_document.api.json
}

resource "aws_iam_role_policy_attachment" "api" {
  role       = aws_iam_role.pod["api"].name
  policy_arn = aws_iam_policy.api.arn
}

resource "aws_iam_role_policy" "autoscaler" {
  name = "scale"
  role = aws_iam_role.pod["autoscaler"].id

  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [
      { Effect = "Allow", Action = "ec2:Describe*", Resource = "*" },
      { Effect = "Allow", Action = "autoscaling:*", Resource = "*" },
    ]
  })
}

resource "aws_iam_role_policy_attachment" "ebs" {
  role       = aws_iam_role.pod["ebs"].name
  policy_arn = "arn:aws:iam::aws:policy/service-role/AmazonEBSCSIDriverPolicy"
}

resource "aws_iam_role_policy" "export" {
  name = "read"
  role = aws_iam_role.pod["export"].id

  policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "s3:GetObject", Resource = "arn:aws:s3:::orders/*" }]
  })
}
