variable "name" {
  type = string
}

data "aws_eks_cluster" "main" {
  name = var.name
}

output "host" {
  value = data.aws_eks_cluster.main.endpoint
}

output "ca" {
  value = base64decode(data.aws_eks_cluster.main.certificate_authority[0].data)
}
