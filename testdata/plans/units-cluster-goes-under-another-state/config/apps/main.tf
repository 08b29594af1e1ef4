data "aws_eks_cluster" "main" {
  name = "quay"
}

resource "aws_iam_role" "nodes" {
  name = "quay-nodes"

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }]
  })
}

resource "aws_eks_node_group" "system" {
  cluster_name    = data.aws_eks_cluster.main.name
  node_group_name = "system"
  node_role_arn   = aws_iam_role.nodes.arn
  subnet_ids      = ["subnet-0a1b2c3d", "subnet-0e4f5a6b"]

  scaling_config {
    min_size     = 2
    desired_size = 2
    max_size     = 3
  }
}

resource "kubernetes_ingress_v1" "shop" {
  metadata {
    name = "shop"
  }

  spec {
    ingress_class_name = "alb"

    default_backend {
      service {
        name = "shop"

        port {
          number = 80
        }
      }
    }
  }
}
