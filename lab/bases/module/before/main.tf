locals {
  policies = "arn:aws:eks::aws:cluster-access-policy"
}

resource "aws_vpc" "main" {
  cidr_block = "10.60.0.0/16"
}

resource "aws_subnet" "private" {
  count = 2

  vpc_id            = aws_vpc.main.id
  cidr_block        = cidrsubnet(aws_vpc.main.cidr_block, 4, count.index)
  availability_zone = ["us-east-1a", "us-east-1b", "us-east-1c", "us-east-1d"][count.index]
}

resource "aws_iam_role" "people" {
  for_each = {
    operators = "operators"
    analysts  = "analysts"
  }

  name = each.value
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { AWS = "arn:aws:iam::123456789012:root" } }]
  })
}

module "eks" {
  source  = "terraform-aws-modules/eks/aws"
  version = "21.19.0"

  name               = "media"
  kubernetes_version = "1.32"

  vpc_id                                   = aws_vpc.main.id
  subnet_ids                               = aws_subnet.private[*].id
  authentication_mode                      = "API_AND_CONFIG_MAP"
  enable_cluster_creator_admin_permissions = true
  endpoint_public_access                   = true
  enable_irsa                              = true
  iam_role_use_name_prefix                 = true
  create_cloudwatch_log_group              = true
  dataplane_wait_duration                  = "0s"

  addons = {
    vpc-cni = {
      addon_version  = "v1.19.2-eksbuild.1"
      before_compute = true
      preserve       = false
    }
    aws-ebs-csi-driver = {
      addon_version            = "v1.40.0-eksbuild.1"
      service_account_role_arn = module.storage_role.arn
    }
  }

  access_entries = {
    operators = {
      principal_arn = aws_iam_role.people["operators"].arn
      policy_associations = {
        admin = {
          policy_arn   = "${local.policies}/AmazonEKSClusterAdminPolicy"
          access_scope = { type = "cluster" }
        }
      }
    }
    analysts = {
      principal_arn     = aws_iam_role.people["analysts"].arn
      kubernetes_groups = ["analysts"]
    }
    delivery = {
      principal_arn = "arn:aws:iam::123456789012:role/delivery"
      policy_associations = {
        deploy = {
          policy_arn   = "${local.policies}/AmazonEKSEditPolicy"
          access_scope = { type = "namespace", namespaces = ["reports"] }
        }
      }
    }
  }

  eks_managed_node_groups = {
    general = {
      ami_type                       = "AL2023_x86_64_STANDARD"
      use_latest_ami_release_version = false
      use_name_prefix                = true
      min_size                       = 2
      desired_size                   = 2
      max_size                       = 4
    }
    transcode = {
      ami_type                       = "AL2_x86_64"
      use_latest_ami_release_version = false
      iam_role_name                  = "media-transcode"
      iam_role_use_name_prefix       = false
      min_size                       = 1
      desired_size                   = 1
      max_size                       = 3
    }
  }
}

module "storage_role" {
  source  = "terraform-aws-modules/iam/aws//modules/iam-role-for-service-accounts"
  version = "6.5.0"

  name                  = "media-storage"
  use_name_prefix       = false
  attach_ebs_csi_policy = true

  oidc_providers = {
    main = {
      provider_arn               = module.eks.oidc_provider_arn
      namespace_service_accounts = ["kube-system:ebs-csi-controller-sa"]
    }
  }
}

resource "kubernetes_namespace_v1" "reports" {
  metadata {
    name = "reports"
  }

  depends_on = [module.eks]
}

resource "kubernetes_role_binding_v1" "analysts" {
  metadata {
    name      = "analysts"
    namespace = kubernetes_namespace_v1.reports.metadata[0].name
  }

  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "ClusterRole"
    name      = "view"
  }

  subject {
    api_group = "rbac.authorization.k8s.io"
    kind      = "Group"
    name      = "analysts"
  }
}
