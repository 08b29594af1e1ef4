resource "kubernetes_namespace" "orders" {
  metadata {
    name = "orders"
  }
}

resource "aws_iam_role" "invoicer" {
  name = "shop-invoicer"

  assume_role_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Action    = ["sts:AssumeRole", "sts:TagSession"]
      Principal = { Service = "pods.eks.amazonaws.com" }
    }]
  })
}

resource "aws_iam_role_policy_attachment" "invoicer" {
  role       = aws_iam_role.invoicer.name
  policy_arn = "arn:aws:iam::aws:policy/AmazonSQSFullAccess"
}

resource "kubernetes_service_account" "invoicer" {
  metadata {
    name      = "invoicer"
    namespace = kubernetes_namespace.orders.metadata[0].name
  }
}

resource "aws_eks_pod_identity_association" "invoicer" {
  cluster_name    = aws_eks_cluster.main.name
  namespace       = "orders"
  service_account = "invoicer"
  role_arn        = aws_iam_role.invoicer.arn

  depends_on = [aws_eks_addon.pod_identity_agent]
}
