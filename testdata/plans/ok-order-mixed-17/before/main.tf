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
  input            = ["before", module.b[0].id]
  triggers_replace = "same"
}

resource "terraform_data" "d" {
  input            = ["before", terraform_data.a.id, terraform_data.c.id]
  triggers_replace = "same"
  lifecycle {
    create_before_destroy = true
  }
}

resource "terraform_data" "f" {
  input            = ["same", module.b[0].id]
  triggers_replace = "same"
  lifecycle {
    create_before_destroy = true
  }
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
  input  = ["same", module.b[0].id, terraform_data.d.id]
}
