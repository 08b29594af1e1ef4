resource "aws_eks_addon" "agent" {
  cluster_name = aws_eks_cluster.main.name
  addon_name   = "eks-pod-identity-agent"

  depends_on = [aws_eks_node_group.general]
}

resource "aws_iam_role" "uploader" {
  name = "shop-uploader"

  assume_role_policy = <<-JSON
  {
    "Version": "2012-10-17",
    "Statement": [{
      "Effect": "Allow",
      "Principal": {"Service": ["pods.eks.amazonaws.com"]},
      "Action": ["sts:AssumeRole", "sts:TagSession"],
      "Condition": {"StringEquals": {"aws:RequestTag/kubernetes-namespace": "uploads"}}
    }]
  }
JSON
}

resource "aws_eks_pod_identity_association" "uploader" {
  cluster_name    = aws_eks_cluster.main.name
  namespace       = "media"
  service_account = "uploader"
  role_arn        = aws_iam_role.uploader.arn
}
