variable "operator" {
  type = string
}

resource "aws_eks_cluster" "this" {
  name     = "prod"
  role_arn = "arn:aws:iam::123456789012:role/control-plane"

  access_config {
    authentication_mode                         = "API"
    bootstrap_cluster_creator_admin_permissions = true
  }

  vpc_config {
    subnet_ids = ["subnet-0a1b2c3d", "subnet-0e4f5a6b"]
  }
}

resource "aws_eks_access_entry" "ops" {
  cluster_name      = aws_eks_cluster.this.name
  principal_arn     = var.operator
  kubernetes_groups = ["operators"]
}
