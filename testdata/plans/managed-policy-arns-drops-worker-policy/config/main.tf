module "k8s" {
  source = "./modules/control-plane"

  name = "hazel"
}

module "break_glass" {
  source = "./modules/grant"

  cluster   = module.k8s.name
  principal = "arn:aws:iam::123456789012:role/break-glass"
}

module "tracer" {
  source = "./modules/role"

  name = "tracer"
}

locals {
  newcomers = { tracer = module.tracer.arn }
}

module "newcomers" {
  source   = "./modules/grant"
  for_each = local.newcomers

  cluster   = module.k8s.name
  principal = each.value
  policy    = "View"
}

locals {
  node_policies = {
    base  = ["AmazonEKS_CNI_Policy", "AmazonEC2ContainerRegistryReadOnly"]
    extra = ["AmazonSSMManagedInstanceCore"]
  }
}

module "apps" {
  source = "./modules/inline-pool"

  cluster     = module.k8s.name
  policy_arns = [for name in flatten(values(local.node_policies)) : "arn:aws:iam::aws:policy/${name}"]
}
