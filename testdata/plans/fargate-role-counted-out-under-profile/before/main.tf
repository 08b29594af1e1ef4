module "k8s" {
  source = "./modules/control-plane"

  name = "jarrah"
}

module "break_glass" {
  source = "./modules/grant"

  cluster   = module.k8s.name
  principal = "arn:aws:iam::123456789012:role/break-glass"
}

module "pod_role" {
  source = "./modules/role"
  count  = 1

  name    = "jarrah-pods"
  service = "eks-fargate-pods"
}

locals {
  pod_role_arn = try(module.pod_role[0].arn, "arn:aws:iam::123456789012:role/jarrah-pods")
}

resource "aws_eks_fargate_profile" "batch" {
  cluster_name           = module.k8s.name
  fargate_profile_name   = "batch"
  pod_execution_role_arn = local.pod_role_arn
  subnet_ids             = ["subnet-07c1e5d2", "subnet-09b4f3a8"]

  selector {
    namespace = "batch"
  }
}
