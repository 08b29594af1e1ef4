variable "input" {}

resource "terraform_data" "base" {
  input            = var.input
  triggers_replace = "config"
  provisioner "local-exec" {
    command = "sleep 1"
  }
  provisioner "local-exec" {
    when    = destroy
    command = "sleep 1"
  }
}

resource "terraform_data" "top" {
  triggers_replace = terraform_data.base.id
}

output "id" {
  value = terraform_data.base.id
}
