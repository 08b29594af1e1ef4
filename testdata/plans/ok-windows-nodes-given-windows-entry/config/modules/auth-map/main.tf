terraform {
  required_providers {
    kubernetes = { source = "hashicorp/kubernetes" }
  }
}

variable "roles" {
  type = list(object({ rolearn = string, username = string, groups = list(string) }))
}

variable "users" {
  type    = list(object({ userarn = string, username = string, groups = list(string) }))
  default = []
}

resource "kubernetes_config_map_v1" "main" {
  metadata {
    name      = "aws-auth"
    namespace = "kube-system"
  }

  data = {
    mapRoles = yamlencode(var.roles)
    mapUsers = yamlencode(var.users)
  }
}
