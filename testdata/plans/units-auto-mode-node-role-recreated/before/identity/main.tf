resource "terraform_data" "generation" {
  input = 1
}

resource "aws_iam_role" "auto_nodes" {
  name = "vetch-auto-nodes"

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }]
  })

  lifecycle {
    replace_triggered_by = [terraform_data.generation]
  }
}
