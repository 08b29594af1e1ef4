variable "vendor_username" {
  type      = string
  sensitive = true
}

module "k8s" {
  source = "./modules/control-plane"

  name = "marl"
}

module "break_glass" {
  source = "./modules/grant"

  cluster   = module.k8s.name
  principal = "arn:aws:iam::123456789012:role/break-glass"
}
