module "a" {
  source = "./a"
  input  = ["same"]
}

resource "terraform_data" "c" {
  input            = ["same"]
  triggers_replace = "before"
}

locals {
  c_for_d = terraform_data.c.id
}

resource "terraform_data" "d" {
  count            = 2
  input            = ["same", local.c_for_d]
  triggers_replace = "same"
}

resource "terraform_data" "e" {
  input            = ["same"]
  triggers_replace = "same"
}

locals {
  c_for_f = terraform_data.c.id
}

resource "terraform_data" "f" {
  input            = ["same", local.c_for_f, terraform_data.d[*].id]
  triggers_replace = "before"
  provisioner "local-exec" {
    command = "sleep 1"
  }
  provisioner "local-exec" {
    when    = destroy
    command = "sleep 1"
  }
}

resource "terraform_data" "g" {
  input            = ["same", module.a.id]
  triggers_replace = "same"
}
