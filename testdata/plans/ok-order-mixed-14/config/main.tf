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

resource "terraform_data" "b" {
  count            = 2
  input            = ["config"]
  triggers_replace = "same"
}

module "d" {
  source     = "./d"
  depends_on = [terraform_data.b]
  input      = ["same"]
}

resource "terraform_data" "f" {
  count            = 2
  input            = ["same", module.d.id]
  triggers_replace = "same"
  provisioner "local-exec" {
    command = "sleep 1"
  }
  provisioner "local-exec" {
    when    = destroy
    command = "sleep 1"
  }
}

locals {
  a_for_g = terraform_data.a.id
}

locals {
  b_for_g = terraform_data.b[0].id
}

resource "terraform_data" "g" {
  input            = ["same", local.a_for_g, local.b_for_g]
  triggers_replace = "config"
}
