module "a" {
  source = "./a"
  input  = ["same"]
}

resource "terraform_data" "b" {
  input            = ["same"]
  triggers_replace = "same"
  lifecycle {
    create_before_destroy = true
  }
  provisioner "local-exec" {
    command = "sleep 1"
  }
  provisioner "local-exec" {
    when    = destroy
    command = "sleep 1"
  }
}

resource "terraform_data" "c" {
  input            = ["same", terraform_data.b.id]
  triggers_replace = "config"
}

locals {
  c_for_f = terraform_data.c.id
}

resource "terraform_data" "f" {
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

resource "terraform_data" "g" {
  input            = ["same", module.a.id]
  triggers_replace = "same"
}
