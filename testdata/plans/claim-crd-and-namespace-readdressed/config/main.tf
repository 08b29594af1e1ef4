resource "aws_iam_role" "plane" {
  name = "quay-plane"

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "eks.amazonaws.com" } }]
  })
}

resource "aws_eks_cluster" "main" {
  name     = "quay"
  role_arn = aws_iam_role.plane.arn

  access_config {
    authentication_mode                         = "API"
    bootstrap_cluster_creator_admin_permissions = true
  }

  vpc_config {
    subnet_ids = ["subnet-0a1b2c3d", "subnet-0e4f5a6b"]
  }
}

resource "kubernetes_storage_class_v1" "disks" {
  storage_provisioner = "ebs.csi.aws.com"

  metadata {
    name = "disks"
  }
}

resource "kubernetes_persistent_volume_claim_v1" "ledger" {
  wait_until_bound = false

  metadata {
    name      = "ledger"
    namespace = "default"
  }

  spec {
    access_modes       = ["ReadWriteOnce"]
    storage_class_name = kubernetes_storage_class_v1.disks.metadata[0].name

    resources {
      requests = { storage = "10Gi" }
    }
  }
}

resource "kubernetes_manifest" "backups" {
  manifest = {
    apiVersion = "apiextensions.k8s.io/v1"
    kind       = "CustomResourceDefinition"
    metadata   = { name = "backups.example.com" }

    spec = {
      group    = "example.com"
      scope    = "Namespaced"
      names    = { kind = "Backup", plural = "backups" }
      versions = [{ name = "v1", served = true, storage = true, schema = { openAPIV3Schema = { type = "object" } } }]
    }
  }
}

resource "kubernetes_namespace_v1" "billing" {
  metadata {
    name = "billing"
  }
}
