variable "name" {
  type = string
}

resource "aws_iam_role" "ops" {
  name = var.name

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { AWS = "arn:aws:iam::123456789012:root" } }]
  })
}

output "arn" {
  value = aws_iam_role.ops.arn
}
