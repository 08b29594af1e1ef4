variable "name" {
  type = string
}

module "role" {
  source = "../role"

  name = "squad-${var.name}"
  path = "/squads/"
}

output "identity" {
  value = { name = module.role.name, arn = "arn:aws:iam::123456789012:role/squads/${module.role.name}" }
}
