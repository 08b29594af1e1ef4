resource "aws_iam_role" "plane" {
  name               = "larch-plane"
  assume_role_policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "eks.amazonaws.com" } }] })
}

resource "aws_eks_cluster" "k8s" {
  name     = "larch"
  role_arn = aws_iam_role.plane.arn

  vpc_config {
    subnet_ids = ["subnet-0a1b2c3d", "subnet-0e4f5a6b"]
  }

  access_config {
    authentication_mode                         = "API"
    bootstrap_cluster_creator_admin_permissions = true
  }
}

provider "kubernetes" {
  host                   = aws_eks_cluster.k8s.endpoint
  cluster_ca_certificate = base64decode(aws_eks_cluster.k8s.certificate_authority[0].data)

  exec {
    api_version = "client.authentication.k8s.io/v1beta1"
    command     = "aws"
    args        = ["eks", "get-token", "--cluster-name", "larch"]
  }
}

resource "kubernetes_config_map_v1" "auth" {
  metadata {
    name      = "aws-auth"
    namespace = "kube-system"
  }

  data = {
    mapRoles = yamlencode([
      { rolearn = "arn:aws:iam::123456789012:role/sre", username = "person", groups = ["system:masters"] },
      { rolearn = "arn:aws:iam::123456789012:role/dev", username = "dev:{{SessionName}}", groups = ["developers", "viewers"] },
    ])
  }
}

resource "aws_eks_access_entry" "sre" {
  cluster_name  = aws_eks_cluster.k8s.name
  principal_arn = "arn:aws:iam::123456789012:role/sre"
}

resource "aws_eks_access_policy_association" "sre" {
  cluster_name  = aws_eks_cluster.k8s.name
  principal_arn = aws_eks_access_entry.sre.principal_arn
  policy_arn    = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy"

  access_scope {
    type = "cluster"
  }
}

resource "aws_eks_access_entry" "dev" {
  cluster_name      = aws_eks_cluster.k8s.name
  principal_arn     = "arn:aws:iam::123456789012:role/dev"
  kubernetes_groups = ["viewers", "developers"]
  user_name         = "dev:{{SessionName}}"
}
