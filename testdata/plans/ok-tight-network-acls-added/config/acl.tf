# No subnet is left with it.
resource "aws_default_network_acl" "closed" {
  default_network_acl_id = aws_vpc.main.default_network_acl_id
}

resource "aws_network_acl" "private" {
  vpc_id     = aws_vpc.main.id
  subnet_ids = aws_subnet.private[*].id
}

resource "aws_network_acl" "public" {
  vpc_id = aws_vpc.main.id
}

resource "aws_network_acl_association" "public" {
  count = 2

  network_acl_id = aws_network_acl.public.id
  subnet_id      = aws_subnet.public[count.index].id
}

locals {
  anywhere = "0.0.0.0/0"

  rules = {
    in_no_rdp  = { number = 10, egress = false, action = "deny", protocol = "tcp", range = local.anywhere, ports = [3389, 3389] }
    in_no_host = { number = 20, egress = false, action = "deny", protocol = "-1", range = "203.0.113.0/24", ports = [0, 0] }
    in_vpc     = { number = 100, egress = false, action = "allow", protocol = "-1", range = "10.40.0.0/16", ports = [0, 0] }
    in_replies = { number = 110, egress = false, action = "allow", protocol = "6", range = local.anywhere, ports = [1024, 65535] }
    out_vpc    = { number = 100, egress = true, action = "allow", protocol = "-1", range = "10.40.0.0/16", ports = [0, 0] }
    out_https  = { number = 110, egress = true, action = "allow", protocol = "tcp", range = local.anywhere, ports = [443, 443] }
  }
}

resource "aws_network_acl_rule" "private" {
  for_each = local.rules

  network_acl_id = aws_network_acl.private.id
  rule_number    = each.value.number
  egress         = each.value.egress
  rule_action    = each.value.action
  protocol       = each.value.protocol
  cidr_block     = each.value.range
  from_port      = each.value.ports[0]
  to_port        = each.value.ports[1]
}

resource "aws_network_acl_rule" "public" {
  for_each = local.rules

  network_acl_id = aws_network_acl.public.id
  rule_number    = each.value.number
  egress         = each.value.egress
  rule_action    = each.value.action
  protocol       = each.value.protocol
  cidr_block     = each.value.range
  from_port      = each.value.ports[0]
  to_port        = each.value.ports[1]
}
