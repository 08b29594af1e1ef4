terraform {
  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = "~> 6.0"
    }
    kubernetes = {
      source  = "hashicorp/kubernetes"
      version = "~> 3.0"
    }
  }
}

provider "aws" {
  region = "us-east-1"
}

provider "kubernetes" {
  host                   = aws_eks_cluster.ledger.endpoint
  cluster_ca_certificate = base64decode(aws_eks_cluster.ledger.certificate_authority[0].data)

  exec {
    api_version = "client.authentication.k8s.io/v1beta1"
    command     = "aws"
    args        = ["eks", "get-token", "--cluster-name", aws_eks_cluster.ledger.name]
  }
}

resource "aws_vpc" "main" {
  cidr_block           = "10.60.0.0/16"
  enable_dns_hostnames = true
}

resource "aws_subnet" "private" {
  for_each = { a = "10.60.0.0/20", b = "10.60.16.0/20" }

  vpc_id            = aws_vpc.main.id
  cidr_block        = each.value
  availability_zone = "us-east-1${each.key}"
  tags              = { Name = "private-${each.key}", "kubernetes.io/role/internal-elb" = "1" }
}

resource "aws_iam_role" "cluster" {
  name = "ledger-cluster"

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "eks.amazonaws.com" } }]
  })

  managed_policy_arns = [
    "arn:aws:iam::aws:policy/AmazonEKSClusterPolicy",
  ]
}

resource "aws_iam_role" "nodes" {
  name = "ledger-nodes"

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }]
  })

  managed_policy_arns = [
    "arn:aws:iam::aws:policy/AmazonEKSWorkerNodePolicy",
    "arn:aws:iam::aws:policy/AmazonEKS_CNI_Policy",
    "arn:aws:iam::aws:policy/AmazonEC2ContainerRegistryReadOnly",
  ]
}

resource "aws_eks_cluster" "ledger" {
  name     = "ledger"
  version  = "1.34"
  role_arn = aws_iam_role.cluster.arn

  access_config {
    authentication_mode                         = "API"
    bootstrap_cluster_creator_admin_permissions = true
  }

  vpc_config {
    subnet_ids              = [aws_subnet.private["a"].id, aws_subnet.private["b"].id]
    endpoint_private_access = true
  }
}

resource "aws_eks_node_group" "system" {
  cluster_name    = aws_eks_cluster.ledger.name
  node_group_name = "system"
  node_role_arn   = aws_iam_role.nodes.arn
  subnet_ids      = [aws_subnet.private["a"].id, aws_subnet.private["b"].id]

  scaling_config {
    min_size     = 2
    desired_size = 2
    max_size     = 4
  }
}

locals {
  texts = { type = "object", additionalProperties = { type = "string" } }

  node_schema = { type = "object", properties = { expireAfter = { type = "string" }, nodeClassRef = local.texts } }
  spec_schema = {
    type       = "object"
    properties = { limits = local.texts, template = { type = "object", properties = { spec = local.node_schema } } }
  }
  pool_schema = { type = "object", properties = { spec = local.spec_schema } }
}

resource "kubernetes_manifest" "nodepools" {
  manifest = {
    apiVersion = "apiextensions.k8s.io/v1"
    kind       = "CustomResourceDefinition"
    metadata   = { name = "nodepools.karpenter.sh" }
    spec = {
      group = "karpenter.sh"
      scope = "Cluster"
      names = { kind = "NodePool", plural = "nodepools" }
      versions = [{
        name    = "v1"
        served  = true
        storage = true
        schema  = { openAPIV3Schema = local.pool_schema }
      }]
    }
  }
}

resource "kubernetes_manifest" "ec2nodeclasses" {
  manifest = {
    apiVersion = "apiextensions.k8s.io/v1"
    kind       = "CustomResourceDefinition"
    metadata   = { name = "ec2nodeclasses.karpenter.k8s.aws" }
    spec = {
      group = "karpenter.k8s.aws"
      scope = "Cluster"
      names = { kind = "EC2NodeClass", plural = "ec2nodeclasses" }
      versions = [{
        name    = "v1"
        served  = true
        storage = true
        schema  = { openAPIV3Schema = { type = "object", "x-kubernetes-preserve-unknown-fields" = true } }
      }]
    }
  }
}

resource "kubernetes_manifest" "web" {
  manifest = {
    apiVersion = "karpenter.sh/v1"
    kind       = "NodePool"
    metadata   = { name = "web" }
    spec = {
      limits   = { cpu = "100" }
      template = { spec = { expireAfter = "168h", nodeClassRef = { name = "default" } } }
    }
  }
}

resource "kubernetes_manifest" "batch" {
  manifest = {
    apiVersion = "karpenter.sh/v1"
    kind       = "NodePool"
    metadata   = { name = "batch" }
    spec = {
      limits   = { cpu = "200" }
      template = { spec = { expireAfter = "720h", nodeClassRef = { name = "default" } } }
    }
  }
}

resource "kubernetes_manifest" "class" {
  manifest = {
    apiVersion = "karpenter.k8s.aws/v1"
    kind       = "EC2NodeClass"
    metadata   = { name = "default" }
    spec       = { role = aws_iam_role.nodes.name, amiSelectorTerms = [{ alias = "al2023@latest" }] }
  }
}
