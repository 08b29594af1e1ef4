package workload

// addonAccounts gives the namespace and service account of the add-ons that call AWS.
// Source: https://docs.aws.amazon.com/eks/latest/userguide/workloads-add-ons-available-eks.html
var addonAccounts = map[string]Subject{
	"vpc-cni":                         {"kube-system", "aws-node"},
	"aws-ebs-csi-driver":              {"kube-system", "ebs-csi-controller-sa"},
	"aws-efs-csi-driver":              {"kube-system", "efs-csi-controller-sa"},
	"aws-fsx-csi-driver":              {"kube-system", "fsx-csi-controller-sa"},
	"aws-mountpoint-s3-csi-driver":    {"kube-system", "s3-csi-driver-sa"},
	"amazon-cloudwatch-observability": {"amazon-cloudwatch", "cloudwatch-agent"},
	"external-dns":                    {"external-dns", "external-dns"},
}

// callsAWS lists the add-ons and charts that call AWS from the pod network. On the host's network, as vpc-cni is, a pod
// reaches the node's role whatever the hop limit.
var callsAWS = []string{
	"aws-ebs-csi-driver", "aws-efs-csi-driver", "aws-fsx-csi-driver", "aws-mountpoint-s3-csi-driver",
	"aws-load-balancer-controller",
	"aws-for-fluent-bit", "cluster-autoscaler", "external-dns", "karpenter", "velero",
}

// daemonAccounts lists the service accounts under which AWS's add-ons and charts run their DaemonSets.
var daemonAccounts = []string{
	"aws-node", "ebs-csi-node-sa", "efs-csi-node-sa", "fsx-csi-node-sa", "s3-csi-driver-sa", "cloudwatch-agent",
	"aws-for-fluent-bit",
}
