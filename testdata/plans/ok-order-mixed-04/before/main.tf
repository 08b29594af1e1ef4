resource "terraform_data" "a" {
  input            = ["before"]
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
  triggers_replace = "before"
}

resource "terraform_data" "c" {
  depends_on       = [terraform_data.b]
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

resource "terraform_data" "d" {
  depends_on       = [terraform_data.b]
  input            = ["same"]
  triggers_replace = "before"
}

module "e" {
  source     = "./e"
  depends_on = [terraform_data.c]
  input      = ["before"]
}

resource "terraform_data" "f" {
  depends_on       = [terraform_data.b]
  input            = ["before", terraform_data.d.id]
  triggers_replace = "same"
}

resource "terraform_data" "g" {
  depends_on       = [terraform_data.d]
  input            = ["before", terraform_data.b.id, terraform_data.f.id]
  triggers_replace = "same"
  provisioner "local-exec" {
    command = "sleep 1"
  }
  provisioner "local-exec" {
    when    = destroy
    command = "sleep 1"
  }
}
