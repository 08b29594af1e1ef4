resource "aws_security_group" "api" {
  name   = "quotes-api"
  vpc_id = aws_vpc.main.id

  ingress {
    protocol    = "tcp"
    from_port   = 443
    to_port     = 443
    cidr_blocks = [aws_vpc.main.cidr_block]
  }
}

locals {
  ports = { kubelet = 10250, webhooks = 9443, ssh = 22 }
}

resource "aws_security_group" "nodes" {
  name   = "quotes-nodes"
  vpc_id = aws_vpc.main.id

  dynamic "ingress" {
    for_each = local.ports

    content {
      protocol    = "tcp"
      from_port   = ingress.value
      to_port     = ingress.value
      cidr_blocks = [aws_vpc.main.cidr_block]
    }
  }

  ingress {
    protocol  = "-1"
    from_port = 0
    to_port   = 0
    self      = true
  }

  egress {
    protocol    = "-1"
    from_port   = 0
    to_port     = 0
    cidr_blocks = ["0.0.0.0/0"]
  }
}
