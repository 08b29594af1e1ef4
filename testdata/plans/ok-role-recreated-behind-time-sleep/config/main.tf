module "k8s" {
  source = "./modules/control-plane"

  name = "dunlin"
}

module "break_glass" {
  source = "./modules/grant"

  cluster   = module.k8s.name
  principal = "arn:aws:iam::123456789012:role/break-glass"
}

module "release" {
  source = "./modules/role"

  name = "release-train"
}

resource "time_sleep" "iam" {
  create_duration = "1s"
  triggers        = { arn = module.release.arn }
}

locals {
  release_arn = time_sleep.iam.triggers["arn"]
}

module "release_access" {
  source = "./modules/grant"

  cluster   = module.k8s.name
  principal = local.release_arn
}
