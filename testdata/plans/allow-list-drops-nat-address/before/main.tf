resource "aws_vpc" "main" {
  cidr_block = "10.80.0.0/16"
}

resource "aws_subnet" "edge" {
  vpc_id     = aws_vpc.main.id
  cidr_block = "10.80.0.0/24"
}

resource "aws_eip" "egress" {
  domain = "vpc"
}

resource "aws_nat_gateway" "egress" {
  subnet_id     = aws_subnet.edge.id
  allocation_id = aws_eip.egress.id
}

locals {
  allowed = {
    office = ["198.51.100.0/24", "203.0.113.0/24"]
    egress = ["${aws_eip.egress.public_ip}/32"]
  }
}

module "control_role" {
  source = "./modules/role"

  name    = "ginkgo-control"
  service = "eks"
}

resource "aws_eks_cluster" "ginkgo" {
  name     = "ginkgo"
  role_arn = module.control_role.arn

  vpc_config {
    subnet_ids              = ["subnet-07c1e5d2", "subnet-09b4f3a8"]
    endpoint_private_access = false
    public_access_cidrs     = flatten(values(local.allowed))
  }
}

module "pool" {
  source = "./modules/pool"

  cluster = aws_eks_cluster.ginkgo.name
  name    = "apps"
}
