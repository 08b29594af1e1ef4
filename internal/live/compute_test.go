package live_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/gate"
	"github.com/eksgate/eksgate/internal/live/livetest"
	"github.com/eksgate/eksgate/internal/report"
)

type fields = map[string]any

func said(result *report.Report) string {
	var lines []string
	for _, f := range result.Findings {
		lines = append(lines, string(f.Severity)+": "+f.Message+" "+report.Details(f))
	}
	return strings.Join(slices.Concat(lines, result.Notes, result.Coverage.Unseen, result.Problems), "\n")
}

func upgrading() livetest.Cluster {
	return livetest.Cluster{
		Mode: eks.APIMode, NodeGroups: map[string]string{"by-hand": role("prod-node")},
		GroupFields: map[string]fields{"by-hand": {"version": "1.28"}},
		Addons:      map[string]fields{"kube-proxy": {"addonVersion": "v1.28.0"}},
		Insights: []fields{{
			"name": "Deprecated APIs", "category": "UPGRADE_READINESS",
			"insightStatus": fields{"status": "ERROR", "reason": "flowschemas are in use"},
		}},
	}
}

func TestAnUpgradeIsHeldAgainstTheAccount(t *testing.T) {
	accountOf(t, upgrading(), nil).Offers = map[string][]string{"kube-proxy 1.33": {"v1.33.0"}}
	got := said(check(t, "upgrade-of-both-leaves-nodes-behind-halfway", gate.Options{Live: true}))
	contains(t, got, "error: the apply will stop: node group by-hand at 1.28")
	contains(t, got, "warning: EKS does not offer kube-proxy v1.28.0")
	contains(t, got, "flowschemas are in use")
}

func TestTheRealDesiredSizeSettlesAResize(t *testing.T) {
	accountOf(t, livetest.Cluster{
		Mode: eks.APIMode, NodeGroups: map[string]string{"web": role("prod-node")},
		GroupFields: map[string]fields{
			"web": {"version": "1.33", "scalingConfig": fields{"minSize": 1, "desiredSize": 2, "maxSize": 8}},
		},
	}, nil)
	if got := said(check(t, "maximum-lowered-below-ignored-size", gate.Options{Live: true})); strings.Contains(got,
		"will refuse node group") {
		t.Error(got)
	}
}
