resource "aws_security_group" "api" {
  name   = "quotes-api"
  vpc_id = aws_vpc.main.id
}

resource "aws_security_group" "nodes" {
  name   = "quotes-nodes"
  vpc_id = aws_vpc.main.id
}

resource "aws_security_group_rule" "api" {
  type              = "ingress"
  security_group_id = aws_security_group.api.id
  protocol          = "tcp"
  from_port         = 443
  to_port           = 443
  cidr_blocks       = [aws_vpc.main.cidr_block]
}

resource "aws_security_group_rule" "kubelet" {
  type                     = "ingress"
  security_group_id        = aws_security_group.nodes.id
  protocol                 = "6"
  from_port                = 1025
  to_port                  = 65535
  source_security_group_id = aws_security_group.api.id
}

resource "aws_security_group_rule" "peers" {
  type              = "ingress"
  security_group_id = aws_security_group.nodes.id
  protocol          = "-1"
  from_port         = 0
  to_port           = 0
  self              = true
}

resource "aws_security_group_rule" "out" {
  type              = "egress"
  security_group_id = aws_security_group.nodes.id
  protocol          = "all"
  from_port         = 0
  to_port           = 0
  cidr_blocks       = ["0.0.0.0/0"]
}

resource "aws_security_group_rule" "kubelet_only" {
  type                     = "ingress"
  security_group_id        = aws_security_group.nodes.id
  protocol                 = "tcp"
  from_port                = 10250
  to_port                  = 10250
  source_security_group_id = aws_security_group.api.id
}
