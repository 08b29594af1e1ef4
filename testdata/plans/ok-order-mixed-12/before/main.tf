resource "terraform_data" "b" {
  input            = ["same"]
  triggers_replace = "same"
}

resource "terraform_data" "c" {
  depends_on       = [terraform_data.b]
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

locals {
  b_for_d = terraform_data.b.id
}

locals {
  c_for_d = terraform_data.c.id
}

resource "terraform_data" "d" {
  count            = 2
  input            = ["same", local.b_for_d, local.c_for_d]
  triggers_replace = "same"
}

module "e" {
  source = "./e"
  input  = ["same"]
}

locals {
  d_for_g = terraform_data.d[0].id
}

module "g" {
  source = "./g"
  count  = 2
  input  = ["same", local.d_for_g]
}
