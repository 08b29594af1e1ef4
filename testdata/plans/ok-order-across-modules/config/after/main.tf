resource "terraform_data" "quick" {
  triggers_replace = "config"
}

resource "terraform_data" "slow" {
  triggers_replace = "config"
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
