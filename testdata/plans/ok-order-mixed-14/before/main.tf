resource "terraform_data" "a" {
  input            = ["same"]
  triggers_replace = "before"
  provisioner "local-exec" {
    command = "sleep 1"
  }
  provisioner "local-exec" {
    when    = destroy
    command = "sleep 1"
  }
}

resource "terraform_data" "b" {
  count            = 2
  input            = ["before"]
  triggers_replace = "same"
}

module "c" {
  source = "./c"
  count  = 2
  input  = ["same", terraform_data.b[0].id]
}

module "d" {
  source     = "./d"
  depends_on = [terraform_data.b]
  input      = ["same"]
}

resource "terraform_data" "e" {
  depends_on       = [module.c]
  input            = ["same"]
  triggers_replace = "same"
}

locals {
  a_for_g = terraform_data.a.id
}

locals {
  b_for_g = terraform_data.b[0].id
}

locals {
  e_for_g = terraform_data.e.id
}

resource "terraform_data" "g" {
  input            = ["same", local.a_for_g, local.b_for_g, local.e_for_g]
  triggers_replace = "before"
}
