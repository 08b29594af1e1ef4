resource "terraform_data" "a" {
  count            = 2
  input            = ["before"]
  triggers_replace = "same"
}

locals {
  a_for_b = terraform_data.a[*].id
}

resource "terraform_data" "b" {
  input            = ["same", local.a_for_b]
  triggers_replace = "before"
}

module "c" {
  source = "./c"
  input  = ["same"]
}

resource "terraform_data" "d" {
  count            = 2
  input            = ["same"]
  triggers_replace = "before"
}

resource "terraform_data" "e" {
  input            = ["same", terraform_data.d[0].id]
  triggers_replace = "same"
}

resource "terraform_data" "f" {
  input            = ["before"]
  triggers_replace = "same"
}

resource "terraform_data" "g" {
  depends_on       = [module.c]
  input            = ["before"]
  triggers_replace = "same"
}
