data "aws_ssm_parameter" "linux" {
  name = "/aws/service/eks/optimized-ami/1.33/amazon-linux-2023/arm64/standard/recommended/image_id"
}

data "aws_ssm_parameter" "rocket" {
  name = "/aws/service/bottlerocket/aws-k8s-1.33/x86_64/latest/image_id"
}

data "cloudinit_config" "linux" {
  gzip = false

  part {
    content_type = "application/node.eks.aws"
    content = yamlencode({
      apiVersion = "node.eks.aws/v1alpha1"
      kind       = "NodeConfig"
      spec = {
        cluster = {
          name                 = aws_eks_cluster.main.name
          apiServerEndpoint    = aws_eks_cluster.main.endpoint
          certificateAuthority = aws_eks_cluster.main.certificate_authority[0].data
          cidr                 = aws_eks_cluster.main.kubernetes_network_config[0].service_ipv4_cidr
        }
      }
    })
  }

  part {
    content_type = "application/node.eks.aws"
    content      = <<-EOT
      apiVersion: node.eks.aws/v1alpha1
      kind: NodeConfig
      spec:
        kubelet:
          flags:
            - --node-labels=node.kubernetes.io/lifecycle=spot,team=batch
            - --register-with-taints=team=batch:NoSchedule
    EOT
  }
}

resource "aws_iam_role" "own" {
  name               = "orchard-own-nodes"
  assume_role_policy = aws_iam_role.nodes.assume_role_policy
}

resource "aws_iam_role_policy_attachment" "own" {
  for_each = aws_iam_role_policy_attachment.nodes

  role       = aws_iam_role.own.name
  policy_arn = each.value.policy_arn
}

resource "aws_iam_instance_profile" "own" {
  name = "orchard-own-nodes"
  role = aws_iam_role.own.name
}

resource "aws_eks_access_entry" "own" {
  cluster_name  = aws_eks_cluster.main.name
  principal_arn = aws_iam_role.own.arn
  type          = "EC2_LINUX"
}

resource "aws_launch_template" "linux" {
  name                   = "orchard-linux"
  image_id               = data.aws_ssm_parameter.linux.value
  instance_type          = "m7g.large"
  user_data              = data.cloudinit_config.linux.rendered
  vpc_security_group_ids = [aws_eks_cluster.main.vpc_config[0].cluster_security_group_id]

  iam_instance_profile {
    name = aws_iam_instance_profile.own.name
  }
}

resource "aws_launch_template" "rocket" {
  name                   = "orchard-rocket"
  image_id               = data.aws_ssm_parameter.rocket.value
  instance_type          = "m6i.large"
  vpc_security_group_ids = [aws_eks_cluster.main.vpc_config[0].cluster_security_group_id]

  user_data = base64encode(<<-EOT
    [settings.kubernetes]
    cluster-name = "${aws_eks_cluster.main.name}"
    api-server = "${aws_eks_cluster.main.endpoint}"
    cluster-certificate = "${aws_eks_cluster.main.certificate_authority[0].data}"
  EOT
  )

  iam_instance_profile {
    name = aws_iam_instance_profile.own.name
  }
}

resource "aws_autoscaling_group" "linux" {
  name                      = "orchard-linux"
  min_size                  = 1
  max_size                  = 3
  vpc_zone_identifier       = aws_subnet.private[*].id
  wait_for_capacity_timeout = "0"

  launch_template {
    id      = aws_launch_template.linux.id
    version = "$Latest"
  }

  tag {
    key                 = "kubernetes.io/cluster/orchard"
    value               = "owned"
    propagate_at_launch = true
  }
}

resource "aws_autoscaling_group" "rocket" {
  name                      = "orchard-rocket"
  min_size                  = 1
  max_size                  = 3
  vpc_zone_identifier       = aws_subnet.private[*].id
  wait_for_capacity_timeout = "0"

  launch_template {
    id      = aws_launch_template.rocket.id
    version = "$Latest"
  }

  tag {
    key                 = "kubernetes.io/cluster/orchard"
    value               = "owned"
    propagate_at_launch = true
  }
}
