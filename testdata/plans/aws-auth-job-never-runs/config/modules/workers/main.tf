variable "name" {
  type = string
}

module "role" {
  source = "../role"

  name     = var.name
  service  = "ec2"
  policies = ["AmazonEKSWorkerNodePolicy", "AmazonEKS_CNI_Policy", "AmazonEC2ContainerRegistryReadOnly"]
}

resource "aws_iam_instance_profile" "main" {
  name = var.name
  role = module.role.name
}

resource "aws_launch_template" "main" {
  name          = var.name
  instance_type = "c6i.xlarge"

  iam_instance_profile {
    arn = aws_iam_instance_profile.main.arn
  }
}

output "role_arn" {
  value = module.role.arn
}
