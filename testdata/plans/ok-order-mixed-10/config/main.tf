module "a" {
  source = "./a"
  input  = ["same"]
}

resource "terraform_data" "b" {
  count            = 2
  depends_on       = [module.a]
  input            = ["config"]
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
  count            = 2
  input            = ["config"]
  triggers_replace = "same"
}

locals {
  a_for_e = module.a.id
}

resource "terraform_data" "e" {
  input            = ["same", local.a_for_e, terraform_data.d[*].id]
  triggers_replace = "config"
  lifecycle {
    create_before_destroy = true
  }
}

module "f" {
  source = "./f"
  count  = 2
  input  = ["config", terraform_data.b[0].id]
}

module "g" {
  source     = "./g"
  depends_on = [terraform_data.e]
  input      = ["same"]
}
