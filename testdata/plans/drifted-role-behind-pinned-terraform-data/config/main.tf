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

resource "terraform_data" "pinned" {
  input = module.release.arn

  lifecycle {
    ignore_changes = [input]
  }
}

locals {
  release_arn = terraform_data.pinned.output
}

module "release_access" {
  source = "./modules/grant"

  cluster   = module.k8s.name
  principal = local.release_arn
}
