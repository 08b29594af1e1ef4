module "a" {
  source = "./a"
  input  = ["before"]
}

module "b" {
  source = "./b"
  input  = ["same"]
}

resource "terraform_data" "d" {
  input            = ["before", module.b.id]
  triggers_replace = "same"
}

module "e" {
  source = "./e"
  count  = 2
  input  = ["same", terraform_data.d.id]
}

resource "terraform_data" "f" {
  input            = ["before", module.e[0].id]
  triggers_replace = "same"
  lifecycle {
    create_before_destroy = true
  }
}

resource "terraform_data" "g" {
  input            = ["same", module.a.id, terraform_data.d.id, module.e[*].id]
  triggers_replace = "same"
}
