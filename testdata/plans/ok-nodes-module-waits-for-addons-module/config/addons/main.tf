variable "cluster" {
  type = string
}

resource "aws_eks_addon" "cni" {
  cluster_name = var.cluster
  addon_name   = "vpc-cni"
}

resource "aws_eks_addon" "proxy" {
  cluster_name = var.cluster
  addon_name   = "kube-proxy"
}
