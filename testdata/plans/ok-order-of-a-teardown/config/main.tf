resource "terraform_data" "ground" {
  input = ["config"]
}

resource "terraform_data" "early" {
  count = 0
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
  count = 0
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
  input = ["config"]
}

resource "terraform_data" "late" {
  count = 0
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
  count = 0
  provisioner "local-exec" {
    command = "sleep 1"
  }
  provisioner "local-exec" {
    when    = destroy
    command = "sleep 1"
  }
}

resource "terraform_data" "newcomer" {
  input = [terraform_data.ground.id]
}

resource "terraform_data" "on_late" {
  input = [terraform_data.late[*].id]
  provisioner "local-exec" {
    command = "sleep 1"
  }
  provisioner "local-exec" {
    when    = destroy
    command = "sleep 1"
  }
}
