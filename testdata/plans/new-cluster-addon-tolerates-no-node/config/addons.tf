resource "aws_eks_addon" "coredns" {
  cluster_name         = aws_eks_cluster.main.name
  addon_name           = "coredns"
  configuration_values = jsonencode({ tolerations = [{ key = "dedicated", value = "batch", effect = "NoSchedule" }] })

  depends_on = [aws_eks_node_group.general]
}

resource "aws_eks_addon" "metrics" {
  cluster_name = aws_eks_cluster.main.name
  addon_name   = "metrics-server"

  depends_on = [aws_eks_node_group.general]
}
