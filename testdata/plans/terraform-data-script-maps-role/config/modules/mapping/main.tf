variable "cluster" {
  type = string
}

variable "role_arn" {
  type = string
}

locals {
  patch = jsonencode({ data = { mapRoles = yamlencode([{ rolearn = var.role_arn, username = "analyst", groups = ["analysts"] }]) } })
}

resource "terraform_data" "patch" {
  triggers_replace = [var.role_arn]

  provisioner "local-exec" {
    command     = "kubectl --context ${var.cluster} -n kube-system patch cm/aws-auth -p \"$PATCH\""
    environment = { PATCH = local.patch }
  }
}
