module "k8s" {
  source = "./modules/control-plane"

  name          = "basalt"
  mode          = "CONFIG_MAP"
  creator_admin = true
}

provider "kubernetes" {
  host                   = module.k8s.api.host
  cluster_ca_certificate = module.k8s.api.ca

  exec {
    api_version = "client.authentication.k8s.io/v1beta1"
    command     = "aws"
    args        = ["eks", "get-token", "--cluster-name", module.k8s.name]
  }
}

module "workers" {
  source = "./modules/workers"

  name = "basalt-workers"
}

locals {
  manifest = yamlencode({
    apiVersion = "v1"
    kind       = "ConfigMap"
    metadata   = { name = "aws-auth", namespace = "kube-system" }
    data       = { mapRoles = yamlencode([{ rolearn = module.workers.role_arn, username = "system:node:{{EC2PrivateDNSName}}", groups = ["system:bootstrappers", "system:nodes"] }]) }
  })
}

resource "kubernetes_service_account_v1" "mapper" {
  metadata {
    name      = "mapper"
    namespace = "kube-system"
  }
}

resource "kubernetes_role_binding_v1" "mapper" {
  metadata {
    name      = "mapper"
    namespace = "kube-system"
  }

  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "ClusterRole"
    name      = "edit"
  }

  subject {
    kind      = "ServiceAccount"
    name      = kubernetes_service_account_v1.mapper.metadata[0].name
    namespace = "kube-system"
  }
}

resource "kubernetes_job_v1" "map_nodes" {
  wait_for_completion = true

  metadata {
    name      = "map-nodes"
    namespace = "kube-system"
  }

  spec {
    template {
      metadata {}

      spec {
        service_account_name = kubernetes_role_binding_v1.mapper.subject[0].name
        restart_policy       = "Never"

        container {
          name    = "kubectl"
          image   = "registry.example.com/kubectl:1.32"
          command = ["sh", "-c", "echo \"$MANIFEST\" >aws-auth.yaml && kubectl -n kube-system apply -f aws-auth.yaml"]

          env {
            name  = "MANIFEST"
            value = local.manifest
          }
        }
      }
    }
  }

  timeouts {
    create = "5s"
  }
}
