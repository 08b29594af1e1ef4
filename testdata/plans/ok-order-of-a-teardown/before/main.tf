resource "terraform_data" "ground" {
  input = ["before"]
}

resource "terraform_data" "early" {
  count = 1
  input = [terraform_data.ground.id]
  provisioner "local-exec" {
    command = "sleep 1"
  }
  provisioner "local-exec" {
    when    = destroy
    command = "sleep 1"
  }
}

resource "terraform_data" "earliest" {
  count = 1
  input = [terraform_data.early[*].id]
  provisioner "local-exec" {
    command = "sleep 1"
  }
  provisioner "local-exec" {
    when    = destroy
    command = "sleep 1"
  }
}

resource "terraform_data" "other_ground" {
  input = ["before"]
}

resource "terraform_data" "late" {
  count = 1
  input = [terraform_data.other_ground.id]
  lifecycle {
    create_before_destroy = true
  }
  provisioner "local-exec" {
    command = "sleep 1"
  }
  provisioner "local-exec" {
    when    = destroy
    command = "sleep 1"
  }
}

resource "terraform_data" "user" {
  input = [terraform_data.late[*].id]
}

resource "terraform_data" "alone" {
  count = 1
  provisioner "local-exec" {
    command = "sleep 1"
  }
  provisioner "local-exec" {
    when    = destroy
    command = "sleep 1"
  }
}
