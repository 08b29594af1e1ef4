package needs

import (
	"strings"
	"testing"
)

func TestTheNamesThatChartsGiveTheirServiceAccounts(t *testing.T) {
	const usual, autoscaler = "serviceAccount", "rbac.serviceAccount"
	for _, c := range []struct {
		chart, path string
		release     Release
		want        string
	}{
		{"karpenter", usual, Release{Name: "karpenter"}, "karpenter"},
		{"karpenter", usual, Release{Name: "prod-karpenter"}, "prod-karpenter"},
		{"karpenter", usual, Release{Name: "nodes"}, "nodes-karpenter"},
		{"karpenter", usual, Release{Name: "nodes", NameOverride: "scaler"}, "nodes-scaler"},
		{"karpenter", usual, Release{Name: "nodes", FullnameOverride: "scaler"}, "scaler"},
		{"karpenter", usual, Release{Name: strings.Repeat("n", 62)}, strings.Repeat("n", 62)},
		{"karpenter", "webhook.serviceAccount", Release{Name: "karpenter"}, ""},
		{"cluster-autoscaler", autoscaler, Release{Name: "cluster-autoscaler"}, "cluster-autoscaler-aws-cluster-autoscaler"},
		{"cluster-autoscaler", autoscaler, Release{Name: "aws-cluster-autoscaler"}, "aws-cluster-autoscaler"},
		{"cluster-autoscaler", autoscaler, Release{Name: "my-ca", NameOverride: "ca"}, "my-ca-ca"},
		{"aws-vpc-cni", usual, Release{Name: "cni"}, "aws-node"},
		{"aws-ebs-csi-driver", "controller.serviceAccount", Release{Name: "ebs"}, "ebs-csi-controller-sa"},
		{"velero", "serviceAccount.server", Release{Name: "velero"}, "velero-server"},
		{"some-chart", usual, Release{Name: "app"}, ""},
	} {
		_, chart := OfChart(c.chart)
		if got := chart.AccountName(c.path, c.release); got != c.want {
			t.Errorf("%s as %+v: got %q, want %q", c.chart, c.release, got, c.want)
		}
	}
}
