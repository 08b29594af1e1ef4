provider "aws" {
  region = "us-east-1"
}

data "aws_eks_cluster" "prod" {
  name = "prod"
}

provider "kubernetes" {
  host                   = data.aws_eks_cluster.prod.endpoint
  cluster_ca_certificate = base64decode(data.aws_eks_cluster.prod.certificate_authority[0].data)
  exec {
    api_version = "client.authentication.k8s.io/v1beta1"
    command     = "aws"
    args        = ["eks", "get-token", "--cluster-name", "prod"]
  }
}

data "terraform_remote_state" "iam" {
  backend = "local"
  config  = { path = "../iam/terraform.tfstate" }
}

resource "kubernetes_namespace_v1" "payments" {
  metadata {
    name   = "payments"
    labels = { team = "payments" }
  }
}

resource "kubernetes_service_account_v1" "api" {
  metadata {
    name        = "api"
    namespace   = kubernetes_namespace_v1.payments.metadata[0].name
    annotations = { "eks.amazonaws.com/role-arn" = data.terraform_remote_state.iam.outputs.api_role }
  }
}
