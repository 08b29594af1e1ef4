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

resource "aws_vpc" "main" {
  cidr_block           = "10.60.0.0/16"
  enable_dns_hostnames = true
}

resource "aws_subnet" "private" {
  for_each = { a = "10.60.0.0/20", b = "10.60.64.0/19" }

  vpc_id            = aws_vpc.main.id
  cidr_block        = each.value
  availability_zone = "us-east-1${each.key}"
  tags              = { Name = "private-${each.key}", "kubernetes.io/role/internal-elb" = "1" }
}

resource "aws_security_group" "database_client" {
  name   = "database-client"
  vpc_id = aws_vpc.main.id
}

resource "aws_kms_key" "disks" {
  is_enabled = false
}

resource "aws_kms_alias" "disks" {
  name          = "alias/ledger-disks"
  target_key_id = aws_kms_key.disks.key_id
}
