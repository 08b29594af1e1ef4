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
  count            = 2
  input            = ["before", module.a.id]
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

locals {
  a_for_d = module.a.id
}

resource "terraform_data" "d" {
  depends_on       = [terraform_data.c]
  input            = ["before", local.a_for_d]
  triggers_replace = "same"
  provisioner "local-exec" {
    command = "sleep 1"
  }
  provisioner "local-exec" {
    when    = destroy
    command = "sleep 1"
  }
}

resource "terraform_data" "e" {
  count            = 2
  depends_on       = [terraform_data.c]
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

module "f" {
  source = "./f"
  input  = ["same"]
}

module "g" {
  source = "./g"
  count  = 2
  input  = ["same", module.f.id]
}
