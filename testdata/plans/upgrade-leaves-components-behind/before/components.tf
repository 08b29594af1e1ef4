resource "aws_eks_addon" "proxy" {
  cluster_name  = aws_eks_cluster.main.name
  addon_name    = "kube-proxy"
  addon_version = "v1.29.15-eksbuild.2"
}

resource "helm_release" "karpenter" {
  name      = "karpenter"
  chart     = "${path.module}/charts/karpenter"
  version   = "1.2.1"
  namespace = "kube-system"
}

resource "helm_release" "autoscaler" {
  name      = "autoscaler"
  chart     = "${path.module}/charts/cluster-autoscaler"
  version   = "9.47.0"
  namespace = "kube-system"

  set = [{ name = "image.tag", value = "v1.32.1" }]
}
