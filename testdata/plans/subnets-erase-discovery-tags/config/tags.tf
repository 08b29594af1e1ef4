resource "aws_ec2_tag" "discovery" {
  count = 2

  resource_id = aws_subnet.private[count.index].id
  key         = "karpenter.sh/discovery"
  value       = "orchard"
}
