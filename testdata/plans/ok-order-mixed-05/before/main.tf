resource "terraform_data" "a" {
  input            = ["before"]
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
  triggers_replace = "before"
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
  depends_on       = [terraform_data.b]
  input            = ["before", terraform_data.a.id, terraform_data.c.id]
  triggers_replace = "same"
}

module "f" {
  source     = "./f"
  depends_on = [terraform_data.a]
  input      = ["same", module.d.id]
}

resource "terraform_data" "g" {
  input            = ["same", terraform_data.a.id, terraform_data.b.id]
  triggers_replace = "same"
  lifecycle {
    create_before_destroy = true
  }
}
