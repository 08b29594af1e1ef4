resource "aws_cloudwatch_log_group" "cluster" {
  name = "/aws/eks/orchard/cluster"

  log_group_class = "INFREQUENT_ACCESS"

  lifecycle {
    create_before_destroy = true
  }
}
