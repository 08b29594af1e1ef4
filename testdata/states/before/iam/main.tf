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

locals {
  issuer = trimprefix(data.aws_eks_cluster.shop.identity[0].oidc[0].issuer, "https://")
}

resource "aws_iam_role" "irsa" {
  for_each = { catalog = "orders:catalog", dns = "kube-system:external-dns", reports = "reports:reports" }

  name = "shop-${each.key}"

  assume_role_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Action    = "sts:AssumeRoleWithWebIdentity"
      Principal = { Federated = "arn:aws:iam::123456789012:oidc-provider/${local.issuer}" }
      Condition = { StringEquals = { "${local.issuer}:sub" = "system:serviceaccount:${each.value}" } }
    }]
  })
}
