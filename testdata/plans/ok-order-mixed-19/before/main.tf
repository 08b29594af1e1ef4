resource "terraform_data" "a" {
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

module "b" {
  source = "./b"
  count  = 2
  input  = ["same"]
}

module "c" {
  source = "./c"
  input  = ["same"]
}

resource "terraform_data" "d" {
  input            = ["same"]
  triggers_replace = "before"
}

resource "terraform_data" "f" {
  count            = 2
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

module "g" {
  source     = "./g"
  depends_on = [module.b]
  input      = ["same"]
}
