variable "input" {}

resource "terraform_data" "base" {
  input            = var.input
  triggers_replace = "before"
}

resource "terraform_data" "top" {
  triggers_replace = terraform_data.base.id
}

output "id" {
  value = terraform_data.base.id
}
