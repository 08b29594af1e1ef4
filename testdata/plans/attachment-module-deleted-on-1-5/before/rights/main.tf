resource "aws_iam_role_policy_attachment" "plane" {
  role       = "larch-plane"
  policy_arn = "arn:aws:iam::aws:policy/AmazonEKSClusterPolicy"
}
