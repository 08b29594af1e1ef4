data "aws_iam_role" "workers" {
  name = "umber-workers"
}

module "break_glass" {
  source = "../modules/grant"

  cluster   = "umber"
  principal = "arn:aws:iam::123456789012:role/break-glass"
}

resource "aws_eks_access_entry" "workers" {
  cluster_name  = "umber"
  principal_arn = data.aws_iam_role.workers.arn
  type          = "EC2_LINUX"
}
