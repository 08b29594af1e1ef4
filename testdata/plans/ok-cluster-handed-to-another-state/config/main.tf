removed {
  from = aws_iam_role.plane

  lifecycle {
    destroy = false
  }
}

removed {
  from = aws_eks_cluster.k8s

  lifecycle {
    destroy = false
  }
}

removed {
  from = aws_eks_access_entry.sre

  lifecycle {
    destroy = false
  }
}

removed {
  from = aws_eks_access_policy_association.sre

  lifecycle {
    destroy = false
  }
}
