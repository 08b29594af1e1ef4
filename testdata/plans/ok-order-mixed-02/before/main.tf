module "a" {
  source = "./a"
  input  = ["same"]
}

module "b" {
  source = "./b"
  count  = 2
  input  = ["before"]
}

resource "terraform_data" "c" {
  input            = ["same"]
  triggers_replace = "same"
  provisioner "local-exec" {
    command = "sleep 1"
  }
  provisioner "local-exec" {
    when    = destroy
    command = "sleep 1"
  }
}

resource "terraform_data" "d" {
  input            = ["same", terraform_data.c.id]
  triggers_replace = "before"
}

module "e" {
  source = "./e"
  input  = ["before"]
}

locals {
  c_for_f = terraform_data.c.id
}

resource "terraform_data" "f" {
  input            = ["same", local.c_for_f]
  triggers_replace = "same"
  provisioner "local-exec" {
    command = "sleep 1"
  }
  provisioner "local-exec" {
    when    = destroy
    command = "sleep 1"
  }
}

resource "terraform_data" "g" {
  input            = ["before"]
  triggers_replace = "same"
}
