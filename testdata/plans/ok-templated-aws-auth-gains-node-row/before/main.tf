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
    authentication_mode                         = "CONFIG_MAP"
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

resource "aws_iam_role" "node" {
  name               = "larch-node"
  assume_role_policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }] })
}

resource "aws_eks_node_group" "pool" {
  cluster_name    = aws_eks_cluster.k8s.name
  node_group_name = "pool"
  node_role_arn   = aws_iam_role.node.arn
  subnet_ids      = ["subnet-0a1b2c3d", "subnet-0e4f5a6b"]

  scaling_config {
    desired_size = 2
    min_size     = 1
    max_size     = 3
  }
  depends_on = [kubernetes_config_map_v1.auth]
}

resource "kubernetes_config_map_v1" "auth" {
  metadata {
    name      = "aws-auth"
    namespace = "kube-system"
  }

  data = {
    mapRoles = templatefile("${path.module}/rows.tftpl", { nodes = [aws_iam_role.node.arn], admins = ["arn:aws:iam::123456789012:role/sre"] })
  }
}
