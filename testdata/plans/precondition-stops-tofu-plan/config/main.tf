module "k8s" {
  source = "./modules/control-plane"

  name = "zinnia"
}

module "break_glass" {
  source = "./modules/grant"

  cluster   = module.k8s.name
  principal = "arn:aws:iam::123456789012:role/break-glass"
}

module "budget" {
  source = "./modules/budget"

  nodes = 40
}
