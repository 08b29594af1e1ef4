provider "aws" {
  region = "us-east-1"
}

locals {
  # The lab gives its first cluster this issuer.
  issuer   = "oidc.eks.us-east-1.amazonaws.com/id/5D2F46EC3F7E5032402CBABEB29D7450"
  provider = "arn:aws:iam::123456789012:oidc-provider/${local.issuer}"

  node_policies = ["AmazonEKSWorkerNodePolicy", "AmazonEKS_CNI_Policy", "AmazonEC2ContainerRegistryReadOnly"]
}

module "key" {
  source  = "terraform-aws-modules/kms/aws"
  version = "4.0.0"

  is_enabled = true
  key_users  = [module.cluster_role.arn]
}

module "cluster_role" {
  source  = "terraform-aws-modules/iam/aws//modules/iam-role"
  version = "6.5.0"

  name = "prod-cluster"
  trust_policy_permissions = {
    service = { actions = ["sts:AssumeRole"], principals = [{ type = "Service", identifiers = ["eks.amazonaws.com"] }] }
  }
  policies = { cluster = "arn:aws:iam::aws:policy/AmazonEKSClusterPolicy" }
}

module "node_role" {
  source  = "terraform-aws-modules/iam/aws//modules/iam-role"
  version = "6.5.0"

  name = "prod-node"
  trust_policy_permissions = {
    service = { actions = ["sts:AssumeRole"], principals = [{ type = "Service", identifiers = ["ec2.amazonaws.com"] }] }
  }
  policies = { for name in local.node_policies : name => "arn:aws:iam::aws:policy/${name}" }
}

module "reports_role" {
  source  = "terraform-aws-modules/iam/aws//modules/iam-role"
  version = "6.5.0"

  name = "reports"
  trust_policy_permissions = {
    service = { actions = ["sts:AssumeRole"], principals = [{ type = "Service", identifiers = ["lambda.amazonaws.com"] }] }
  }
  policies = {}
}

module "api_role" {
  source  = "terraform-aws-modules/iam/aws//modules/iam-role-for-service-accounts"
  version = "6.5.0"

  name = "payments-api"
  oidc_providers = {
    prod = { provider_arn = local.provider, namespace_service_accounts = ["payments:api"] }
  }
}

output "key" {
  value = module.key.key_arn
}

output "cluster_role" {
  value = module.cluster_role.arn
}

output "node_role" {
  value = module.node_role.arn
}

output "api_role" {
  value = module.api_role.arn
}
