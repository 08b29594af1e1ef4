resource "aws_cloudwatch_log_group" "cluster" {
  name = "/aws/eks/orchard/cluster"

  lifecycle {
    create_before_destroy = true
  }
}
