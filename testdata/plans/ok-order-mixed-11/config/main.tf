resource "terraform_data" "a" {
  input            = ["same"]
  triggers_replace = "same"
}

resource "terraform_data" "b" {
  depends_on       = [terraform_data.a]
  input            = ["config"]
  triggers_replace = "same"
  lifecycle {
    create_before_destroy = true
  }
}

resource "terraform_data" "c" {
  input            = ["same"]
  triggers_replace = "config"
}

module "d" {
  source = "./d"
  input  = ["same"]
}

module "f" {
  source = "./f"
  count  = 2
  input  = ["config"]
}

module "g" {
  source     = "./g"
  depends_on = [module.d]
  input      = ["same"]
}
