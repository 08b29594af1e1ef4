module "k8s" {
  source = "./modules/control-plane"

  name = "holly"
}

module "break_glass" {
  source = "./modules/grant"

  cluster   = module.k8s.name
  principal = "arn:aws:iam::123456789012:role/break-glass"
}
