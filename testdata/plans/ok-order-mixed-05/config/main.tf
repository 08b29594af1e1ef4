resource "terraform_data" "a" {
  input            = ["config"]
  triggers_replace = "same"
}

resource "terraform_data" "b" {
  input            = ["same"]
  triggers_replace = "same"
  lifecycle {
    create_before_destroy = true
  }
}

locals {
  b_for_c = terraform_data.b.id
}

resource "terraform_data" "c" {
  input            = ["same", terraform_data.a.id, local.b_for_c]
  triggers_replace = "config"
  provisioner "local-exec" {
    command = "sleep 1"
  }
  provisioner "local-exec" {
    when    = destroy
    command = "sleep 1"
  }
}

module "d" {
  source = "./d"
  input  = ["same", terraform_data.b.id]
}

resource "terraform_data" "e" {
  count            = 2
  depends_on       = [terraform_data.b, module.d]
  input            = ["config", terraform_data.a.id, terraform_data.c.id]
  triggers_replace = "same"
}

module "f" {
  source     = "./f"
  depends_on = [terraform_data.a]
  input      = ["same"]
}
