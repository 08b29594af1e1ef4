module "a" {
  source = "./a"
  input  = ["config"]
}

module "b" {
  source = "./b"
  input  = ["same"]
}

resource "terraform_data" "c" {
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

resource "terraform_data" "d" {
  input            = ["config", module.b.id]
  triggers_replace = "same"
}

resource "terraform_data" "f" {
  input            = ["config"]
  triggers_replace = "same"
  lifecycle {
    create_before_destroy = true
  }
}
