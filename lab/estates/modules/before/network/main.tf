provider "aws" {
  region = "us-east-1"
}

module "vpc" {
  source  = "terraform-aws-modules/vpc/aws"
  version = "6.6.0"

  name               = "prod"
  cidr               = "10.40.0.0/16"
  azs                = ["us-east-1a", "us-east-1b"]
  private_subnets    = ["10.40.0.0/20", "10.40.16.0/20"]
  public_subnets     = ["10.40.100.0/24", "10.40.101.0/24"]
  intra_subnets      = ["10.40.200.0/24"]
  enable_nat_gateway = true
  single_nat_gateway = true

  manage_default_network_acl    = false
  manage_default_route_table    = false
  manage_default_security_group = false
}

output "vpc" {
  value = module.vpc.vpc_id
}

output "subnets" {
  value = module.vpc.private_subnets
}
