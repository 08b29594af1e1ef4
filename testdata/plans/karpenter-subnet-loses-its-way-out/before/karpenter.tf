# Argo CD holds the EC2NodeClass, which picks its subnets and security groups by this tag.
resource "aws_subnet" "burst" {
  vpc_id            = aws_vpc.main.id
  cidr_block        = "10.40.64.0/18"
  availability_zone = "us-east-1a"
  tags              = { "karpenter.sh/discovery" = "orchard" }
}

resource "aws_ec2_tag" "discovery" {
  resource_id = aws_eks_cluster.main.vpc_config[0].cluster_security_group_id
  key         = "karpenter.sh/discovery"
  value       = "orchard"
}

resource "aws_route_table" "burst" {
  vpc_id = aws_vpc.main.id
}

resource "aws_route_table_association" "burst" {
  subnet_id      = aws_subnet.burst.id
  route_table_id = aws_route_table.burst.id
}

resource "aws_route" "burst" {
  route_table_id         = aws_route_table.burst.id
  destination_cidr_block = "0.0.0.0/0"
  nat_gateway_id         = aws_nat_gateway.main.id
}
