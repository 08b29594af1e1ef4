resource "terraform_data" "ground" {
  triggers_replace = "config"
  provisioner "local-exec" {
    command = "sleep 1"
  }
  provisioner "local-exec" {
    when    = destroy
    command = "sleep 1"
  }
}

resource "terraform_data" "still" {
  depends_on = [terraform_data.ground]
}

resource "terraform_data" "top" {
  input = ["config", terraform_data.still.id]
}

resource "terraform_data" "former" {
  triggers_replace = "config"
  provisioner "local-exec" {
    command = "sleep 1"
  }
  provisioner "local-exec" {
    when    = destroy
    command = "sleep 1"
  }
}

locals {
  link = "none"
}

resource "terraform_data" "freed" {
  input = [local.link]
}

resource "terraform_data" "old_middle" {
}
