resource "terraform_data" "ground" {
  triggers_replace = "before"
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
  input = ["before", terraform_data.still.id]
}

resource "terraform_data" "former" {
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
  link = terraform_data.former.id
}

resource "terraform_data" "freed" {
  input = [local.link]
}

resource "terraform_data" "old_ground" {
}

resource "terraform_data" "old_middle" {
  depends_on = [terraform_data.old_ground]
}

resource "terraform_data" "old_top" {
  input = [terraform_data.old_middle.id]
  provisioner "local-exec" {
    command = "sleep 1"
  }
  provisioner "local-exec" {
    when    = destroy
    command = "sleep 1"
  }
}
