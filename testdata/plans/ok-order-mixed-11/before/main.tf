resource "terraform_data" "b" {
  input            = ["before"]
  triggers_replace = "same"
  lifecycle {
    create_before_destroy = true
  }
}

resource "terraform_data" "c" {
  input            = ["same"]
  triggers_replace = "before"
}

module "d" {
  source = "./d"
  input  = ["same"]
}

resource "terraform_data" "e" {
  input            = ["same", module.d.id]
  triggers_replace = "same"
}

module "f" {
  source = "./f"
  count  = 2
  input  = ["before"]
}

module "g" {
  source     = "./g"
  depends_on = [module.d, terraform_data.e]
  input      = ["same"]
}
