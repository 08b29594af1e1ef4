resource "terraform_data" "a" {
  input            = ["config"]
  triggers_replace = "same"
  provisioner "local-exec" {
    command = "sleep 1"
  }
  provisioner "local-exec" {
    when    = destroy
    command = "sleep 1"
  }
}

resource "terraform_data" "b" {
  depends_on       = [terraform_data.a]
  input            = ["same"]
  triggers_replace = "config"
}

resource "terraform_data" "c" {
  depends_on       = [terraform_data.b]
  input            = ["same"]
  triggers_replace = "config"
  provisioner "local-exec" {
    command = "sleep 1"
  }
  provisioner "local-exec" {
    when    = destroy
    command = "sleep 1"
  }
}

resource "terraform_data" "d" {
  input            = ["same"]
  triggers_replace = "config"
}

module "e" {
  source     = "./e"
  depends_on = [terraform_data.c]
  input      = ["config"]
}

resource "terraform_data" "f" {
  depends_on       = [terraform_data.b]
  input            = ["config", terraform_data.d.id]
  triggers_replace = "same"
}

resource "terraform_data" "g" {
  depends_on       = [terraform_data.d]
  input            = ["config", terraform_data.f.id]
  triggers_replace = "same"
  provisioner "local-exec" {
    command = "sleep 1"
  }
  provisioner "local-exec" {
    when    = destroy
    command = "sleep 1"
  }
}
