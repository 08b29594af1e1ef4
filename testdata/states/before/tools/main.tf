locals {
  inputs = jsondecode(file("../inputs.json"))
}

provider "kubernetes" {
  host                   = local.inputs.host
  cluster_ca_certificate = base64decode(local.inputs.ca)

  exec {
    api_version = "client.authentication.k8s.io/v1beta1"
    command     = "aws"
    args        = ["eks", "get-token", "--cluster-name", "shop"]
  }
}

resource "kubernetes_namespace_v1" "reports" {
  metadata {
    name = "reports"
  }
}

resource "kubernetes_service_account_v1" "reports" {
  metadata {
    name        = "reports"
    namespace   = kubernetes_namespace_v1.reports.metadata[0].name
    annotations = { "eks.amazonaws.com/role-arn" = "arn:aws:iam::123456789012:role/shop-reports" }
  }
}

resource "kubernetes_cluster_role_binding_v1" "audit" {
  metadata {
    name = "audit"
  }

  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "ClusterRole"
    name      = "view"
  }

  subject {
    api_group = "rbac.authorization.k8s.io"
    kind      = "Group"
    name      = "audit"
  }
}
