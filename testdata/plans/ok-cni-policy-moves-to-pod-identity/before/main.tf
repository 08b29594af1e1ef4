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
    bootstrap_cluster_creator_admin_permissions = false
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

resource "aws_iam_role" "node" {
  name               = "larch-node"
  assume_role_policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }] })
}

resource "aws_iam_role_policy_attachment" "node" {
  for_each = toset(["AmazonEKSWorkerNodePolicy", "AmazonEKS_CNI_Policy", "AmazonEC2ContainerRegistryReadOnly"])

  role       = aws_iam_role.node.name
  policy_arn = "arn:aws:iam::aws:policy/${each.key}"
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
}

resource "aws_eks_addon" "agent" {
  cluster_name = aws_eks_cluster.k8s.name
  addon_name   = "eks-pod-identity-agent"
}
