variable "name" {
  type = string
}

module "role" {
  source = "../role"

  name = "squad-${var.name}"
  path = "/squads/"
}

output "identity" {
  value = { name = module.role.name, arn = module.role.arn }
}
