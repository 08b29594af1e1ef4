variable "delay" {}

resource "terraform_data" "base" {
  provisioner "local-exec" {
    command = "sleep ${var.delay}"
  }
}

resource "terraform_data" "top" {
  input = [terraform_data.base.id]
}

output "id" {
  value = terraform_data.base.id
}
