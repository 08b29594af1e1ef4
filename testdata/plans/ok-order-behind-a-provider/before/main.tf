resource "terraform_data" "host" {
  input            = "us-east-1"
  triggers_replace = "before"
}

provider "aws" {
  region = terraform_data.host.input
}

resource "aws_iam_role" "replaced" {
  name               = "replaced-before"
  assume_role_policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }] })
}

resource "aws_iam_role" "dropped" {
  name               = "dropped"
  assume_role_policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }] })
}
