resource "aws_route_table" "side" {
  vpc_id = aws_vpc.main.id
}

resource "aws_route_table_association" "side" {
  subnet_id      = aws_subnet.private[1].id
  route_table_id = aws_route_table.side.id
}

resource "aws_route" "side" {
  route_table_id         = aws_route_table.side.id
  destination_cidr_block = "0.0.0.0/0"
  nat_gateway_id         = aws_nat_gateway.main.id
}

resource "aws_iam_role_policy" "first" {
  name   = "images"
  role   = aws_iam_role.nodes.name
  policy = aws_iam_policy.first.policy
}

resource "kubernetes_config_map_v1" "one" {
  metadata {
    name      = "settings"
    namespace = "default"
  }
}
