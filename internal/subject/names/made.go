package names

import (
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
)

// This file lists the objects that EKS makes itself, and that no state holds.

// byproduct is an object in AWS that EKS makes for a resource, unless it is there.
type byproduct struct {
	// of is the type that could manage it.
	of string
	// name may hold {cluster}.
	name string
	// given is an attribute of the resource that has to be set.
	given string
}

// byproducts is keyed by the type of the resource.
var byproducts = map[string][]byproduct{
	"aws_eks_cluster": {
		{"aws_cloudwatch_log_group", "/aws/eks/{cluster}/cluster", "enabled_cluster_log_types"},
		{"aws_iam_service_linked_role", "eks.amazonaws.com", ""},
	},
	"aws_eks_node_group": {
		{"aws_iam_service_linked_role", "eks-nodegroup.amazonaws.com", ""},
		{"aws_iam_service_linked_role", "autoscaling.amazonaws.com", ""},
	},
	"aws_eks_fargate_profile": {{"aws_iam_service_linked_role", "eks-fargate.amazonaws.com", ""}},
}

// fixture is a Kubernetes object that a cluster starts with.
type fixture struct {
	kind, namespace string
	names           []string
	// lasts is true for one that Kubernetes restores, or will not delete. Someone may have deleted any other.
	lasts bool
	// addon names the core add-on that brings it, and pool the node pool of Auto Mode.
	addon, pool string
}

const anyNamespace = "*"

var fixtures = []fixture{
	{kind: "Namespace", names: []string{"default", "kube-system", "kube-public", "kube-node-lease"}, lasts: true},
	{kind: "Service", namespace: "default", names: []string{"kubernetes"}, lasts: true},
	{kind: "ClusterRole", names: []string{"cluster-admin", "admin", "edit", "view"}, lasts: true},
	{kind: "ClusterRoleBinding", names: []string{"cluster-admin"}, lasts: true},
	// A controller makes it moments after its namespace, and Terraform may be quicker.
	{kind: "ServiceAccount", namespace: anyNamespace, names: []string{"default"}},
	{kind: "StorageClass", names: []string{"gp2"}},

	{kind: "ServiceAccount", namespace: "kube-system", names: []string{"aws-node"}, addon: "vpc-cni"},
	{kind: "DaemonSet", namespace: "kube-system", names: []string{"aws-node"}, addon: "vpc-cni"},
	{kind: "ConfigMap", namespace: "kube-system", names: []string{"amazon-vpc-cni"}, addon: "vpc-cni"},
	{kind: "ServiceAccount", namespace: "kube-system", names: []string{"coredns"}, addon: "coredns"},
	{kind: "Deployment", namespace: "kube-system", names: []string{"coredns"}, addon: "coredns"},
	{kind: "ConfigMap", namespace: "kube-system", names: []string{"coredns"}, addon: "coredns"},
	{kind: "Service", namespace: "kube-system", names: []string{"kube-dns"}, addon: "coredns"},
	{kind: "DaemonSet", namespace: "kube-system", names: []string{"kube-proxy"}, addon: "kube-proxy"},
	{kind: "ConfigMap", namespace: "kube-system", names: []string{"kube-proxy", "kube-proxy-config"},
		addon: "kube-proxy"},

	{kind: "NodePool.karpenter.sh", names: []string{"general-purpose"}, pool: "general-purpose"},
	{kind: "NodePool.karpenter.sh", names: []string{"system"}, pool: "system"},
}

// fixtureNamed returns the fixture that a cluster has under a name, or nil.
func fixtureNamed(n *Name, c *eks.Core, hasAddon func(string) bool) *fixture {
	i := slices.IndexFunc(fixtures, func(f fixture) bool {
		return f.kind == n.kind && (f.namespace == n.within || f.namespace == anyNamespace) &&
			slices.Contains(f.names, n.name)
	})
	if i < 0 {
		return nil
	}
	f := &fixtures[i]
	mayBootstrap := c.After.BootstrapsAddons || c.Address == "" && !c.After.AutoMode
	if f.addon != "" && !mayBootstrap && !hasAddon(f.addon) ||
		f.pool != "" && !slices.Contains(c.After.NodePools, f.pool) {
		return nil
	}
	return f
}
