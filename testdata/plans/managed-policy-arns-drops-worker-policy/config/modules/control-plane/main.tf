variable "name" {
  type = string
}

variable "mode" {
  type    = string
  default = "API"
}

variable "creator_admin" {
  type    = bool
  default = false
}

variable "release" {
  type    = string
  default = "1.32"
}

module "role" {
  source = "../role"

  name     = "${var.name}-control"
  service  = "eks"
  policies = ["AmazonEKSClusterPolicy"]
}

resource "aws_eks_cluster" "main" {
  name     = var.name
  version  = var.release
  role_arn = module.role.arn

  access_config {
    authentication_mode                         = var.mode
    bootstrap_cluster_creator_admin_permissions = var.creator_admin
  }

  vpc_config {
    subnet_ids = ["subnet-07c1e5d2", "subnet-09b4f3a8"]
  }
}

output "name" {
  value = aws_eks_cluster.main.name
}

output "api" {
  value = {
    host   = aws_eks_cluster.main.endpoint
    ca     = base64decode(aws_eks_cluster.main.certificate_authority[0].data)
    issuer = aws_eks_cluster.main.identity[0].oidc[0].issuer
  }
}
