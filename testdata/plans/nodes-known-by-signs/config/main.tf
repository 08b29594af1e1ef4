terraform {
  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = "~> 6.0"
    }
  }
}

provider "aws" {
  region = "us-east-1"
}

resource "aws_eks_cluster" "this" {
  name     = "prod"
  role_arn = "arn:aws:iam::123456789012:role/control-plane"

  access_config {
    authentication_mode                         = "API"
    bootstrap_cluster_creator_admin_permissions = true
  }

  vpc_config {
    subnet_ids = ["subnet-0a1b2c3d", "subnet-0e4f5a6b"]
  }
}

resource "aws_eks_cluster" "other" {
  name     = "staging"
  role_arn = "arn:aws:iam::123456789012:role/control-plane"

  access_config {
    authentication_mode                         = "API"
    bootstrap_cluster_creator_admin_permissions = true
  }

  vpc_config {
    subnet_ids = ["subnet-0a1b2c3d", "subnet-0e4f5a6b"]
  }
}

resource "aws_iam_role" "windows" {
  name = "windows"

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }]
  })
}

resource "aws_iam_instance_profile" "windows" {
  name = "windows"
  role = aws_iam_role.windows.name
}

resource "aws_launch_template" "windows" {
  name      = "windows"
  user_data = base64encode("<powershell>Start-EKSBootstrap.ps1</powershell>")
  tags      = { "kubernetes.io/cluster/prod" = "owned" }

  iam_instance_profile {
    arn = aws_iam_instance_profile.windows.arn
  }
}

resource "aws_eks_access_entry" "windows" {
  cluster_name  = aws_eks_cluster.this.name
  principal_arn = aws_iam_role.windows.arn
  type          = "EC2_WINDOWS"
}

resource "aws_iam_role" "loose" {
  name = "loose"

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }]
  })
}

resource "aws_iam_role_policy_attachment" "loose" {
  role       = aws_iam_role.loose.name
  policy_arn = "arn:aws:iam::aws:policy/AmazonEKSWorkerNodePolicy"
}

resource "aws_iam_instance_profile" "loose" {
  name = "loose"
  role = aws_iam_role.loose.name
}

resource "aws_eks_access_entry" "loose" {
  cluster_name  = aws_eks_cluster.this.name
  principal_arn = aws_iam_role.loose.arn
}

resource "aws_iam_role" "cni" {
  name = "cni"

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRoleWithWebIdentity", Principal = { Federated = "arn:aws:iam::123456789012:oidc-provider/${trimprefix(aws_eks_cluster.this.identity[0].oidc[0].issuer, "https://")}" } }]
  })
}

resource "aws_iam_role_policy_attachment" "cni" {
  role       = aws_iam_role.cni.name
  policy_arn = "arn:aws:iam::aws:policy/AmazonEKS_CNI_Policy"
}

resource "terraform_data" "rows" {
  triggers_replace = yamlencode([{ rolearn = aws_iam_role.loose.arn }])

  provisioner "local-exec" {
    command = "echo ${aws_eks_cluster.other.name}"
  }
}
