variable "manage_aws_auth" {
  type    = bool
  default = true
}

variable "fargate" {
  type    = bool
  default = true
}

locals {
  people = {
    platform = {
      role  = "platform-admin"
      group = "system:masters"
    }
    support = {
      role  = "support"
      group = "support-readers"
    }
  }

  node_rows = [{
    rolearn  = aws_iam_role.nodes.arn
    username = "system:node:{{EC2PrivateDNSName}}"
    groups   = ["system:bootstrappers", "system:nodes"]
  }]

  fargate_rows = [for profile in aws_eks_fargate_profile.jobs : {
    rolearn  = profile.pod_execution_role_arn
    username = "system:node:{{SessionName}}"
    groups   = ["system:bootstrappers", "system:nodes", "system:node-proxier"]
  }]

  people_rows = [for key, person in local.people : {
    rolearn  = aws_iam_role.people[key].arn
    username = key
    groups   = [person.group]
  }]

  outside_rows = [{
    rolearn  = "arn:aws:iam::123456789012:role/release"
    username = "release"
    groups   = ["system:masters"]
  }]
}

resource "aws_eks_cluster" "main" {
  name     = "legacy"
  version  = "1.31"
  role_arn = aws_iam_role.cluster.arn

  access_config {
    authentication_mode                         = "CONFIG_MAP"
    bootstrap_cluster_creator_admin_permissions = true
  }

  vpc_config {
    subnet_ids = ["subnet-0aa11bb22cc330001", "subnet-0aa11bb22cc330002"]
  }

  depends_on = [aws_iam_role_policy_attachment.cluster]
}

resource "aws_eks_node_group" "general" {
  cluster_name    = aws_eks_cluster.main.name
  node_group_name = "general"
  node_role_arn   = aws_iam_role.nodes.arn
  subnet_ids      = ["subnet-0aa11bb22cc330001", "subnet-0aa11bb22cc330002"]
  version         = "1.30"
  ami_type        = "AL2_x86_64"

  scaling_config {
    min_size     = 2
    desired_size = 3
    max_size     = 4
  }

  depends_on = [aws_iam_role_policy_attachment.nodes]
}

resource "aws_iam_role" "fargate" {
  name               = "legacy-fargate"
  assume_role_policy = data.aws_iam_policy_document.trusts["eks-fargate-pods"].json
}

resource "aws_eks_fargate_profile" "jobs" {
  count = var.fargate ? 1 : 0

  cluster_name           = aws_eks_cluster.main.name
  fargate_profile_name   = "jobs"
  pod_execution_role_arn = aws_iam_role.fargate.arn
  subnet_ids             = ["subnet-0aa11bb22cc330001", "subnet-0aa11bb22cc330002"]

  selector {
    namespace = "jobs"
  }
}

resource "aws_iam_role" "people" {
  for_each = local.people

  name = each.value.role
  path = "/"
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { AWS = "arn:aws:iam::123456789012:root" } }]
  })
}

resource "kubernetes_config_map_v1_data" "aws_auth" {
  count = var.manage_aws_auth ? 1 : 0
  force = true

  metadata {
    name      = "aws-auth"
    namespace = "kube-system"
  }

  data = {
    mapRoles = yamlencode(concat(local.node_rows, local.fargate_rows, local.people_rows, local.outside_rows))
  }

  depends_on = [aws_eks_node_group.general]
}

resource "kubernetes_cluster_role_binding_v1" "support" {
  metadata {
    name = "support"
  }

  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "ClusterRole"
    name      = "view"
  }

  subject {
    api_group = "rbac.authorization.k8s.io"
    kind      = "Group"
    name      = "support-readers"
  }
}
