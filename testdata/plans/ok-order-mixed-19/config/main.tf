resource "terraform_data" "a" {
  input            = ["same"]
  triggers_replace = "config"
  provisioner "local-exec" {
    command = "sleep 1"
  }
  provisioner "local-exec" {
    when    = destroy
    command = "sleep 1"
  }
}

module "b" {
  source     = "./b"
  count      = 2
  depends_on = [terraform_data.a]
  input      = ["same"]
}

module "c" {
  source = "./c"
  input  = ["same"]
}

locals {
  b_for_d = module.b[*].id
}

resource "terraform_data" "d" {
  input            = ["same", local.b_for_d]
  triggers_replace = "config"
}

resource "terraform_data" "e" {
  input            = ["same", module.c.id, terraform_data.d.id]
  triggers_replace = "same"
}

locals {
  c_for_f = module.c.id
}

resource "terraform_data" "f" {
  count            = 2
  input            = ["same", local.c_for_f]
  triggers_replace = "config"
  provisioner "local-exec" {
    command = "sleep 1"
  }
  provisioner "local-exec" {
    when    = destroy
    command = "sleep 1"
  }
}

module "g" {
  source     = "./g"
  depends_on = [module.b]
  input      = ["same", terraform_data.e.id]
}
