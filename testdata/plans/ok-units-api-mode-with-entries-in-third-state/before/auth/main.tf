data "aws_eks_cluster" "umber" {
  name = "umber"
}

provider "kubernetes" {
  host                   = data.aws_eks_cluster.umber.endpoint
  cluster_ca_certificate = base64decode(data.aws_eks_cluster.umber.certificate_authority[0].data)

  exec {
    api_version = "client.authentication.k8s.io/v1beta1"
    command     = "aws"
    args        = ["eks", "get-token", "--cluster-name", "umber"]
  }
}

module "auth" {
  source = "../modules/auth-map"

  roles = [
    { rolearn = "arn:aws:iam::123456789012:role/break-glass", username = "admin:{{SessionName}}", groups = ["system:masters"] },
    { rolearn = "arn:aws:iam::123456789012:role/umber-workers", username = "system:node:{{EC2PrivateDNSName}}", groups = ["system:bootstrappers", "system:nodes"] },
  ]
}
