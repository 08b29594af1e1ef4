variable "cluster" {}
variable "role" {}
variable "group" {}

resource "aws_eks_access_entry" "this" {
  count = 1

  cluster_name      = var.cluster
  principal_arn     = "arn:aws:iam::123456789012:role/${var.role}"
  kubernetes_groups = [var.group]
}
