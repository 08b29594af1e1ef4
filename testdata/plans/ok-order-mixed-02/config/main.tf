module "a" {
  source = "./a"
  input  = ["same"]
}

module "b" {
  source = "./b"
  count  = 2
  input  = ["config"]
}

resource "terraform_data" "d" {
  input            = ["same"]
  triggers_replace = "config"
}

module "e" {
  source = "./e"
  input  = ["config"]
}

resource "terraform_data" "f" {
  input            = ["same"]
  triggers_replace = "same"
  provisioner "local-exec" {
    command = "sleep 1"
  }
  provisioner "local-exec" {
    when    = destroy
    command = "sleep 1"
  }
}

resource "terraform_data" "g" {
  input            = ["config"]
  triggers_replace = "same"
}
