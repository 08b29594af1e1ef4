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

resource "terraform_data" "c" {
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

module "e" {
  source = "./e"
  input  = ["same", terraform_data.a.id]
}

module "f" {
  source = "./f"
  input  = ["same"]
}
