resource "terraform_data" "b" {
  count            = 2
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

module "c" {
  source = "./c"
  input  = ["same"]
}

resource "terraform_data" "d" {
  depends_on       = [module.c]
  input            = ["same", terraform_data.b[0].id]
  triggers_replace = "config"
  provisioner "local-exec" {
    command = "sleep 1"
  }
  provisioner "local-exec" {
    when    = destroy
    command = "sleep 1"
  }
}

module "e" {
  source = "./e"
  input  = ["same"]
}

resource "terraform_data" "f" {
  depends_on       = [module.c]
  input            = ["same"]
  triggers_replace = "same"
}

locals {
  b_for_g = terraform_data.b[0].id
}

module "g" {
  source = "./g"
  input  = ["same", local.b_for_g, module.c.id]
}
