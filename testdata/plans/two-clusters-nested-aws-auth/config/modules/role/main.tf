variable "name" {
  type = string
}

variable "path" {
  type    = string
  default = "/"
}

variable "service" {
  type    = string
  default = null
}

variable "policies" {
  type    = set(string)
  default = []
}

locals {
  principal = var.service == null ? { AWS = "123456789012" } : { Service = "${var.service}.amazonaws.com" }
}

resource "aws_iam_role" "main" {
  name = var.name
  path = var.path

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = local.principal }]
  })
}

resource "aws_iam_role_policy_attachment" "main" {
  for_each = var.policies

  role       = aws_iam_role.main.name
  policy_arn = "arn:aws:iam::aws:policy/${each.key}"
}

output "arn" {
  value = aws_iam_role.main.arn
}

output "name" {
  value = aws_iam_role.main.name
}
