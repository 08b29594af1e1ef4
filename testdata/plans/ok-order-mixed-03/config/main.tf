resource "terraform_data" "a" {
  count            = 2
  input            = ["config"]
  triggers_replace = "same"
}

locals {
  a_for_b = terraform_data.a[0].id
}

resource "terraform_data" "b" {
  input            = ["same", local.a_for_b]
  triggers_replace = "config"
}

module "c" {
  source = "./c"
  input  = ["same"]
}

resource "terraform_data" "d" {
  count            = 2
  input            = ["same", terraform_data.a[*].id]
  triggers_replace = "config"
}

resource "terraform_data" "f" {
  input            = ["config"]
  triggers_replace = "same"
}

resource "terraform_data" "g" {
  depends_on       = [module.c]
  input            = ["config"]
  triggers_replace = "same"
}
