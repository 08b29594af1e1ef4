resource "terraform_data" "a" {
  input            = ["before"]
  triggers_replace = "same"
}

resource "terraform_data" "b" {
  input            = ["before", terraform_data.a.id]
  triggers_replace = "same"
  provisioner "local-exec" {
    command = "sleep 1"
  }
  provisioner "local-exec" {
    when    = destroy
    command = "sleep 1"
  }
}

resource "terraform_data" "c" {
  count            = 2
  input            = ["before"]
  triggers_replace = "same"
  lifecycle {
    create_before_destroy = true
  }
}

resource "terraform_data" "d" {
  input            = ["same"]
  triggers_replace = "before"
}

resource "terraform_data" "e" {
  count            = 2
  input            = ["before"]
  triggers_replace = "same"
}

resource "terraform_data" "f" {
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

locals {
  d_for_g = terraform_data.d.id
}

resource "terraform_data" "g" {
  count            = 2
  input            = ["same", local.d_for_g, terraform_data.e[*].id]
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
