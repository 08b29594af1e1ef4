resource "aws_iam_role_policy" "second" {
  name   = "images"
  role   = aws_iam_role.nodes.name
  policy = aws_iam_policy.first.policy
}

resource "kubernetes_config_map_v1" "other" {
  metadata {
    name      = "settings"
    namespace = "apps"
  }
}

resource "kubernetes_secret_v1" "settings" {
  metadata {
    name      = "settings"
    namespace = "default"
  }
}

resource "aws_route" "other" {
  route_table_id         = aws_route_table.side.id
  destination_cidr_block = "192.168.0.0/16"
  nat_gateway_id         = aws_nat_gateway.main.id
}

resource "aws_vpc" "other" {
  cidr_block = "10.40.0.0/16"
}

resource "aws_security_group" "other" {
  name   = "orchard-workers"
  vpc_id = aws_vpc.other.id
}
