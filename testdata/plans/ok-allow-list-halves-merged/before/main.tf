locals {
  allowed = { office = ["198.51.100.0/25", "198.51.100.128/25"], vpn = ["203.0.113.7/32"] }
}

module "control_role" {
  source = "./modules/role"

  name    = "nutmeg-control"
  service = "eks"
}

resource "aws_eks_cluster" "nutmeg" {
  name     = "nutmeg"
  role_arn = module.control_role.arn

  vpc_config {
    subnet_ids              = ["subnet-07c1e5d2", "subnet-09b4f3a8"]
    endpoint_private_access = true
    public_access_cidrs     = flatten(values(local.allowed))
  }
}
