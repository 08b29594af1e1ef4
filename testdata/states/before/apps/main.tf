terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 6.0" }
  }
}

provider "aws" {
  region = "us-east-1"
}

data "aws_eks_cluster" "shop" {
  name = "shop"
}

data "aws_eks_cluster_auth" "shop" {
  name = "shop"
}

provider "kubernetes" {
  alias                  = "shop"
  host                   = data.aws_eks_cluster.shop.endpoint
  cluster_ca_certificate = base64decode(data.aws_eks_cluster.shop.certificate_authority[0].data)

  exec {
    api_version = "client.authentication.k8s.io/v1beta1"
    command     = "aws"
    args        = ["eks", "get-token", "--cluster-name", "shop"]
  }
}

provider "helm" {
  kubernetes = {
    host                   = data.aws_eks_cluster.shop.endpoint
    cluster_ca_certificate = base64decode(data.aws_eks_cluster.shop.certificate_authority[0].data)
    token                  = data.aws_eks_cluster_auth.shop.token
  }
}

resource "kubernetes_namespace_v1" "orders" {
  provider = kubernetes.shop

  metadata {
    name = "orders"
  }
}

resource "kubernetes_service_account_v1" "catalog" {
  provider = kubernetes.shop

  metadata {
    name        = "catalog"
    namespace   = kubernetes_namespace_v1.orders.metadata[0].name
    annotations = { "eks.amazonaws.com/role-arn" = "arn:aws:iam::123456789012:role/shop-catalog" }
  }
}

resource "kubernetes_secret_v1" "database" {
  provider = kubernetes.shop

  metadata {
    name      = "database"
    namespace = kubernetes_namespace_v1.orders.metadata[0].name
  }

  data = { password = "made-up-Database-Passw0rd" }
}

resource "helm_release" "dns" {
  name      = "dns"
  chart     = "${path.module}/charts/external-dns"
  namespace = "kube-system"

  set           = [{ name = "serviceAccount.name", value = "external-dns" }]
  set_sensitive = [{ name = "serviceAccount.annotations.eks\\.amazonaws\\.com/role-arn", value = "arn:aws:iam::123456789012:role/shop-dns" }]
}
