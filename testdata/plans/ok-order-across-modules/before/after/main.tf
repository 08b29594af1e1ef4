resource "terraform_data" "quick" {
  triggers_replace = "before"
}

resource "terraform_data" "slow" {
  triggers_replace = "before"
  provisioner "local-exec" {
    command = "sleep 1"
  }
  provisioner "local-exec" {
    when    = destroy
    command = "sleep 1"
  }
}

output "quick" {
  value = terraform_data.quick.id
}
