resource "terraform_data" "base" {
  input = ["before"]
}

resource "terraform_data" "twice" {
  input            = [terraform_data.base.id]
  triggers_replace = "before"
  lifecycle {
    create_before_destroy = true
  }
  provisioner "local-exec" {
    command = "true"
  }
}

resource "terraform_data" "user" {
  input = [terraform_data.twice.id]
}

resource "terraform_data" "apart" {
  input = ["before"]
}
