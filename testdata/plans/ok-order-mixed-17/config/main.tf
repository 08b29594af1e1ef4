resource "terraform_data" "a" {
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

module "b" {
  source = "./b"
  count  = 2
  input  = ["same"]
}

resource "terraform_data" "c" {
  input            = ["config", module.b[*].id]
  triggers_replace = "same"
}

resource "terraform_data" "d" {
  input            = ["config", terraform_data.c.id]
  triggers_replace = "same"
  lifecycle {
    create_before_destroy = true
  }
}

resource "terraform_data" "e" {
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

module "g" {
  source = "./g"
  input  = ["same", module.b[*].id, terraform_data.d.id]
}
