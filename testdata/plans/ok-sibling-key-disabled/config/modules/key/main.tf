variable "purpose" {
  type = string
}

variable "enabled" {
  type = bool
}

resource "aws_kms_key" "main" {
  description = var.purpose
  is_enabled  = var.enabled
}

output "arn" {
  value = aws_kms_key.main.arn
}
