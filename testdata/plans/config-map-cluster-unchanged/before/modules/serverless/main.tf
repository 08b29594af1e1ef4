variable "cluster" {
  type = string
}

variable "namespace" {
  type = string
}

module "role" {
  source = "../role"

  name     = "${var.cluster}-pods"
  service  = "eks-fargate-pods"
  policies = ["AmazonEKSFargatePodExecutionRolePolicy"]
}

resource "aws_eks_fargate_profile" "main" {
  cluster_name           = var.cluster
  fargate_profile_name   = var.namespace
  pod_execution_role_arn = module.role.arn
  subnet_ids             = ["subnet-07c1e5d2", "subnet-09b4f3a8"]

  selector {
    namespace = var.namespace
  }
}

output "role_arn" {
  value = aws_eks_fargate_profile.main.pod_execution_role_arn
}
