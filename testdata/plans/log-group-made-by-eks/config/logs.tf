resource "aws_cloudwatch_log_group" "cluster" {
  name = "/aws/eks/orchard/cluster"

  retention_in_days = 30
}
